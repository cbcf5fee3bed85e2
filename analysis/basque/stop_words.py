"""Basque words that say nothing of a text's subject, and endings that follow a hyphen."""

# Forms that are also everyday content words stay out: hiri (city), zuri (white), hari (thread).
_STOP_WORDS = """
    eta edo edota ala baina bainan baino baizik baita ezta ez bai ere ba al ote omen ohi ari
    ordea berriz aldiz beraz bada ostera aitzitik alegia hots halere haatik halaber bestalde bestela
    gainera hortaz horregatik horrenbestez behintzat arren nahiz baldin ezik
    oso hain ia aski bezala bezain bezalako gabe buruz arte artean arabera zehar bidez batez
    hala horrela honela halako horrelako honelako honako
    orain gero beti inoiz oraindik jada jadanik dagoeneko berriro orduan ondoren bitartean
    hemen hor han bertan hemengo hango hemendik hortik handik hona horra hara
    nor nork nori noren zer zerk zeren zein zeinek zenbat non nondik nora nongo noiz nola zergatik
    zertan zertarako inor inork ezer norbait norbaitek zerbait edozein
    ni nik niri nire nirekin niretzat neu neure hi hik hire gu guk guri gure
    gurekin guretzat geu geure
    zu zuk zure zurekin zeu zeure zuek zuei
    hau honek honi honen honekin honetan honetako honetatik honetara honetarako honetaz hauxe
    hori horrek horri horren horrekin horretan horretako horretatik horretara horretarako horretaz
    horixe hura hark haren harekin hartan hartako hartatik hartara
    hauek hauei hauen hauekin hauetan hauetako horiek horiei horien horiekin horietan horietako
    horietatik haiek haiei haien haiekin haietan haietako
    bera berak berari beraren berarekin bere berean beraiek beraien beren eurak eurek euren
    elkar elkarren elkarri elkarrekin
    bat batek bati baten batekin batean bateko batetik batera baterako
    batzuk batzuek batzuei batzuen batzuekin batzuetan
    beste bestea besteak besterik bertze guzti guztia guztiak guztiek guztien guztietan
    dena denak denek denok asko askok askotan gutxi gehiago hainbat zenbait bakoitza bakoitzak
    izan izango izanen izaten izatea izateko izanik izanda izandako ukan
    naiz haiz da gara zara zarete dira nintzen zen ginen zinen zineten ziren
    den diren dela direla delako direlako denean direnean denez denik zela zirela zelako zenean
    naizen naizela garen garela badira bazen baziren baitira baitzen baitziren litzateke lirateke
    zait zaio zaigu zaizu zaie zaizkio zaizkie zaion zaiola zitzaion zitzaien zitzaidan
    dut duk du dugu duzu duzue dute ditut ditu ditugu dituzu dituzue dituzte nau gaitu gaituzte
    nuen zuen genuen zenuen zuten nituen zituen genituen zituzten nuke luke genuke lukete
    dudan duen dugun duzun duten dituen ditugun dituzten dudala duela dugula
    dutela dituela dituztela
    duelako dutelako duenez dutenez duenean dutenean duena dutena dutenak zuela zutela zituela
    zituztela zuenean zuenez badu badute baditu badugu baitu baitute baititu baitzuen
    dit dio digu dizu die diot diogu diote diete digute dizkio dizkie dizkiote
    dion dioten diola diotela
    zion zien zioten zieten zidan zigun zizkion ziola
    dadin daitezen daiteke daitezke daitekeen daitekeela zitekeen liteke
    dezan dezaten dezagun dezake dezakete dezakegu ditzake ditzakete
    egon nago dago gaude daude zegoen zeuden dagoen dauden dagoela daudela badago
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Endings that are also words stay out: era (way), ari, ez, ekin, eta, on, arena, erako, eran.
_HYPHEN_ENDINGS = """
    a ak an k n z ri ra rat ren rena renak rekin rekiko rentzat rentzako rik rako raino rantz
    rengan rengana rengandik rengatik gatik ko koa koak koan koaren koek koen go goa tik dik tiko
    aren arekin arentzat az ek ei en ean eko ekoa ekoak ekoan ekiko entzat entzako engatik etik
    etan etako etatik etara etarako tan tako tatik tara tzat zko ezko
"""
HYPHEN_ENDINGS = frozenset(_HYPHEN_ENDINGS.split())
_QUESTION_WORDS = "nor nork nori noren zer zerk zein zenbat non nondik nora noiz nola zergatik"
QUESTION_WORDS = frozenset(_QUESTION_WORDS.split())
