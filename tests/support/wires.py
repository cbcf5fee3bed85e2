"""One model-written story as each kind of wire sends it."""

import json

ID = "urn:ajans.example:1"


def newsml(text="Fındık satışı arttı.", status="usable", version=1, embargo=None, identifier=ID):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="{identifier}"
    version="{version}" xml:lang="tr"><itemMeta><itemClass qcode="ninat:text"/>
    <versionCreated>2025-02-04T1{version}:00:00Z</versionCreated>
    <firstCreated>2025-02-04T10:00:00Z</firstCreated><pubStatus qcode="stat:{status}"/>
    {f"<embargoed>{embargo}</embargoed>" if embargo else ""}</itemMeta>
    <contentMeta><subject type="cpnat:abstract"><name>Ekonomi</name></subject>
    <subject type="cpnat:geoArea"><name>Ordu</name></subject><headline>İhracat</headline>
    </contentMeta><contentSet><inlineXML><x:html xmlns:x="http://www.w3.org/1999/xhtml">
    <x:head><x:title>Başlık</x:title></x:head><x:body><x:p>{text}</x:p></x:body></x:html>
    </inlineXML></contentSet></newsItem>"""


def nitf(text="Fındık satışı arttı.", status="usable", version=1, embargo=None):
    return f"""<?xml version="1.0"?><!DOCTYPE nitf SYSTEM "nitf-3-6.dtd">
    <nitf><head><tobject><tobject.subject tobject.subject.type="Ekonomi"/></tobject>
    <docdata management-status="{status}"><doc-id id-string="{ID}"/>
    <date.issue norm="20250204T1{version}0000Z"/>
    <date.release norm="{embargo or "20250204T100000Z"}"/>
    <key-list><keyword key="Ordu"/></key-list></docdata></head>
    <body><body.head><hedline><hl1>İhracat</hl1></hedline></body.head>
    <body.content><block><p>{text}</p></block></body.content></body></nitf>"""


def ninjs(text="Fındık satışı arttı.", status="usable", version=1, embargo=None):
    item = {"uri": ID, "type": "text", "version": str(version), "pubstatus": status}
    item |= {"firstcreated": "2025-02-04T10:00:00Z", "embargoed": embargo, "headline": "İhracat"}
    item |= {"body_html": f"<p>{text}</p>", "subject": [{"name": "Ekonomi"}], "keywords": ["Ordu"]}
    return json.dumps(item)


def ninjs_3(text="Fındık satışı arttı.", status="usable", version=1, embargo=None):
    item = {"uri": ID, "version": str(version), "pubStatus": status, "embargoedUntil": embargo}
    item |= {"firstCreated": "2025-02-04T10:00:00Z", "headlines": [{"value": "İhracat"}]}
    item |= {"bodies": [{"value": text}], "subjects": [{"name": "Ekonomi"}], "keywords": ["Ordu"]}
    return json.dumps(item, indent=1)


WIRES = [newsml, nitf, ninjs, ninjs_3]
