# Build from the top of the checkout: docker build -f docker/Dockerfile -t rootdex .
FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir "/source[aws]" \
    && useradd --create-home rootdex \
    && install -d -o rootdex /var/lib/rootdex

USER rootdex
ENV ROOTDEX_HOME=/var/lib/rootdex/home ROOTDEX_CACHE=/var/lib/rootdex/cache
WORKDIR /articles
ENTRYPOINT ["rootdex"]
CMD ["--help"]
