"""The other packages' errors that readers of pages commonly meet, listed for the catalogues.

Each must be worded as where it is raised. tests/web/test_languages.py provokes every one.
"""

from rootdex.web.translation import N_

N_("%(given)s is not a date. Write it as 2025-07-23, 2025-07 or 2025.")
N_("%(given)s could be more than one day. Write it as 2025-07-23, 2025-07 or 2025.")
N_("The range starts on %(first)s, after its end on %(last)s. Swap the dates.")
N_("A query can have %(most)s characters. Shorten it.")
N_("A query can have %(most)s words. Shorten it.")
N_("A search takes up to %(most)s filters. Give fewer.")
N_("Brackets can be nested %(most)s deep. Take some away.")
N_("Words can be asked to be up to %(most)s apart. Give fewer.")
N_("%(prefix)s would match too many words. Give two letters or more.")
N_("Write the filter %(given)s as FIELD=VALUE, such as author=Ajans.")
N_("That page link is damaged. Start again from the first page.")
N_(
    "That cursor is for a search %(difference)s. Send it with the search whose `next` or "
    "`previous` it was, or start again from the first page."
)
N_("Unknown archive %(name)s. Use one of: %(names)s.")
N_("%(name)s has no article %(id)s. Check the id.")
N_("The article %(id)s has no correction to undo.")
N_("A category needs a name of 1 to %(most)s printable characters.")
N_(
    "%(name)s has no model. Give some articles a category, in at least two categories, and then "
    "run `rootdex refresh --index %(name)s`. Or list the categories in a file, and give that to "
    "--categories."
)
N_(
    "Unknown step %(step)s in the strategy %(name)s. Give a base (%(bases)s) and any of "
    "%(steps)s, joined by +, as in longest+stop+first4."
)
N_(
    "The cluster at %(address)s is not available: %(cause)s. Check the URL, and that the cluster "
    "is running and healthy, then try again."
)
N_(
    "The cluster blocks this write (%(cause)s). Wait for any `rootdex rebuild` to end, or lift "
    "the block in the `blocks` settings of the index or cluster, and run this again."
)
