"""Turkish function words, spelled as normalisation leaves them."""

_CONJUNCTIONS = """
    ama ancak çünkü da dahi de eğer fakat gerek gerekse halbuki hatta hem ile ise ki lakin madem
    meğer ne oysa oysaki sanki üstelik ve veya veyahut ya yahut yani yoksa zira
"""
_POSTPOSITIONS = """
    ait ardından beri boyunca dair değin dek diye dolayı dolayısıyla evvel gibi göre hakkında için
    ilişkin itibaren kadar karşı karşın nedeniyle olarak önce ötürü rağmen sonra tarafından üzere
    üzerine
"""
_PRONOUNS_AND_DETERMINERS = """
    bana bazı bazıları ben bende benden beni benim biri birisi birkaç birçok biz bizde bizden bize
    bizi bizim bu buna bunda bundan bunlar bunları bunların bunu bunun bütün çoğu diğer hangi hepsi
    her herhangi herkes hiçbir kendi kendine kendini kendisi kim kime kimi kimse o ona onda ondan
    onlar onlara onlardan onları onların onu onun sana sen senden seni senin siz sizden size sizi
    sizin şey şu şuna şunlar şunları şunu tüm
"""
_ADVERBS = """
    acaba artık aslında ayrıca az bazen belki bile böyle böylece burada çok daha en gene hala hemen
    henüz hep hiç işte nasıl neden nerede nereye niçin niye orada öyle pek sadece şimdi şöyle
    yalnızca yine zaten
"""
_PARTICLES = "değil idi iken imiş mı mi mu mü"
_NUMBERS = """
    bir iki üç dört beş altı yedi sekiz dokuz on yirmi otuz kırk elli altmış yetmiş seksen doksan
    yüz bin milyon milyar trilyon
"""

_QUESTION_WORDS = "hangi kim kime kimi mı mi mu mü nasıl ne neden nerede nereye niçin niye"

NUMBER_WORDS = frozenset(_NUMBERS.split())
QUESTION_WORDS = frozenset(_QUESTION_WORDS.split())
STOP_WORDS = frozenset(
    word
    for group in (
        _CONJUNCTIONS,
        _POSTPOSITIONS,
        _PRONOUNS_AND_DETERMINERS,
        _ADVERBS,
        _PARTICLES,
        _NUMBERS,
    )
    for word in group.split()
)
