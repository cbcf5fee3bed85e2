"""The closed classes of Basque: pronouns, determiners, numerals, particles and plain adverbs."""

# Each root's irregular forms, then the stems that take its case endings. The datives hiri and
# zuri are left to the commoner words for city and white.
PRONOUNS = {
    "ni": ("nik niri nire niregan nitaz niretzat", "nire nita"),
    "hi": ("hik hire hitaz", "hire"),
    "gu": ("guk guri gure gutaz", "gure guta"),
    "zu": ("zuk zure zutaz", "zure zuta"),
    "neu": ("neuk neuri neure", "neure"),
    "geu": ("geuk geuri geure", "geure"),
    "zeu": ("zeuk zeuri zeure", "zeure"),
    "zuek": ("zuei zuetaz zuekin zuentzat zuetako zuengan zuengana", ""),
    "hau": ("honek honi honen honetaz hauxe honexek huntan", "hone honexe honetxe"),
    "hori": ("horrek horri horren horretaz horixe horrexek horretantxe", "horre horrexe horretxe"),
    "hura": ("hark hari haren hartaz huraxe", "hare harta"),
    "hauek": ("hauei hauen hauez hauetaz hauexek", "haue"),
    "horiek": ("horiei horien horiez horietaz horiexek", "horie"),
    "haiek": ("haiei haien haiez haietaz haiexek", "haie"),
    "bera": (
        "berak berari beraren berarekin berarentzat bere berean bereko berbera",
        "bere berare",
    ),
    "beraiek": ("beraiei beraien beren", "beraie"),
    "eurak": ("eurek eurei euren", "eure"),
    "bat": ("bati", ""),
    "batzuk": ("batzuek batzuei batzuen batzuez batzu batzutan", "batzue"),
    "zeintzuk": ("zeintzuek", "zeintzue"),
    "nor": ("nork nori noren nortaz", "nore"),
    "inor": ("inork inori inoren inortaz", "inore"),
    "zer": ("zerk zeri zeren zerez zertaz", "zere zerta"),
    "ezer": ("ezerk ezeri ezeren ezertaz", "ezere ezerta"),
    "edozer": ("edozerk", "edozere edozerta"),
    "edonor": ("edonork edonori", "edonore"),
    "dena": ("denak denok denek denei denen denon denoi denetarik denontzat denentzat", ""),
    "zenbaitzuk": ("zenbaitzuek", "zenbaitzue"),
    "hiru": ("hirurak hirurek hiruren hirurok", "hirure"),
    "lau": ("laurak laurek lauren laurok", "laure"),
    "nora": ("norantz noraino", ""),
}
PRONOUN_CASES = """n:2 k:3 a:3 ak:3 an:3 kin:1 kiko:3 ntzat:2 tzat:2 ntzako:3
tzako:3 gatik:2 ngatik:3
    gan:3 ngan:3 gana:3 ngana:3 gandik:3 ngandik:3 ganako:4 nganako:4 tan:1 tako:1 tatik:1 tara:1
    tarako:1 taraino:4 tarik:4 ko:2 tik:2 ra:2 rako:2 na:3 nak:3 ren:5 aren:4 ari:4 arekin:4"""

# Nouns of place, in the forms that serve as postpositions: etxearen aurrean, "before the house".
POSTPOSITIONS = {
    "arte": "arte artean arteko artetik",
    "aurre": "aurrean aurretik aurreko",
    "atze": "atzean atzetik atzeko",
    "gain": "gain gainean gaineko gainetik",
    "azpi": "azpian azpitik azpiko",
    "barru": "barru barruan barruko barrutik",
    "barne": "barne barnean barneko",
    "inguru": "inguru inguruan inguruko",
    "ondo": "ondoan",
    "oste": "ostean osteko",
    "alde": "alde aldeko",
    "aurka": "aurka aurkako",
    "kontra": "kontra kontrako",
    "bide": "bidez",
    "bitarte": "bitarte bitartez",
    "arabera": "arabera araberako",
    "esker": "esker",
    "kanpo": "kanpo",
}
# Postpositions in -ko, which decline: horri buruzkoa, "the one about that".
DECLINED_POSTPOSITIONS = {"buruzko": "buruz", "gabeko": "gabe"}

# These decline like nouns.
QUANTIFIERS = """
    bat bi hiru lau bost sei zazpi zortzi bederatzi hamar+ hamaika hamabi hamahiru hamalau hamabost
    hamasei hamazazpi hemezortzi hemeretzi hogei berrogei hirurogei laurogei ehun berrehun hirurehun
    laurehun bostehun seiehun zazpiehun zortziehun bederatziehun mila
    beste bertze guzti guzi asko gutxi gehiago gutxiago gehien gutxien gehiegi
    bakoitz zenbait hainbat
    hainbeste horrenbeste honenbeste zenbat zein edozein norbait zerbait elkar+ norbera anitz oro
    zertxobait hainbertze
"""
# These take only endings of place: atzoko, hemendik, oraingoa.
ADVERBS = """
    atzo gaur bihar etzi herenegun iaz aurten orain gero beti inoiz noiz aspaldi antzina berandu
    hemen hor han non inon nonbait noizbait laster ondo ongi gaizki hobeto urrun hurbil gertu
"""
PARTICLES = """
    eta edo edota ala baina bainan baino baizik ez ezta bai ere ba al ote omen ohi bederen ordea
    berriz aldiz beraz bada ostera aitzitik alegia hots halere haatik halaber bestalde bestela
    gainera hortaz horregatik horrenbestez behintzat behinik arren nahiz baldin alta oso hain ia
    aski nahiko samar bezala bezain gabe bezalaxe ezik hala horrela honela nola zergatik zelan
    nolabait inola halaxe oraindik jada jadanik dagoeneko berriro behin maiz sarri sarritan
    askotan berehala orduan ondoren lehenago geroago geroztik azkenean azkenik bertan bitartean
    agian beharbada akaso noski benetan guztiz erabat zeharo soilik bakarrik batere gutxienez
    gehienez gehienbat batik bereziki zehar buruz zain pozik isilik alferrik bizirik gustura gora
    behera aurrera atzera ordez ahala lehenik normalean gehienetan guztira askoz ezetz baietz
    hiruzpalau baita bertatik bertara bertaraino ezean ezen bana oraingoan oraingoz dagoenekoz
    adibidez esaterako honenbestez dirudienez zorionez zoritxarrez tamalez ordurako
"""
