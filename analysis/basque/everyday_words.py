"""Everyday words that a rarer word of the list would otherwise hide.

The list has no frequencies, so it cannot say that bilera (meeting) is likelier than "to the bil".
These are model-written from general knowledge of the language. A final + marks an r that doubles.
"""

NOUNS = """
    aukera arazo arte alde aldi aurre atze azpi barne barru gain inguru ondo oste erdi kontra
    ondorio ordu urte aste egun gau goiz arratsalde hilabete mende garai une denbora asteburu
    urtarril otsail martxo apiril maiatz ekain uztail abuztu irail urri azaro abendu astelehen
    astearte asteazken ostegun ostiral larunbat igande behar+ ezin nahi uste ahal espero balio
    falta parte lan gai gauza kasu modu era mota maila puntu herri hiri estatu gobernu alderdi
    sindikatu erakunde elkarte talde udal alkate buruzagi hautagai hauteskunde boto lege auzi
    epaile epaitegi preso atentatu errefuxiatu diputatu abokatu erabaki eraso eragin etorkizun
    iritzi ikuspegi akordio bilera batzar+ biltzar+ greba borroka politika ekonomia kultura musika
    literatura teknika fisika kimika kritika praktika euskara gaztelania hizkuntza hitz izen
    liburu eskola ikasle irakasle langile enpresa gizon emakume gizonezko emakumezko aurka haur+
    ume jende lagun pertsona ama aita seme alaba anaia familia etxe bide kale mendi itsaso ur lur+
    su mundu leku toki gune ate mahai eliza buru esku begi oin osasun indar+ diru euro milioi datu
    sari joko jokalari partida gol txapeldun saio lehia eztabaida arreta gerra bake arma polizia
    sare eremu arlo sail proiektu plan
    musikari politikari enpresari kazetari kide hildako baratze
"""
ADJECTIVES = """
    on txar+ handi txiki berri zahar+ gazte nagusi luze labur+ motz zabal estu polit eder+ zail
    erraz gogor+ larri argi ilun garbi zikin bero hotz zuri beltz gorri urdin berde aberats pobre
    zehatz huts hobe bakar+ berezi ezagun politiko publiko sozial ekonomiko nazional orokor+
    antzeko azken lehen lehenengo hurrengo honako horrelako honelako halako nolako bezalako
    bigarren hirugarren laugarren bosgarren beharrezko ezinbesteko ezinezko benetako funtsezko
    sendo bertako
"""
NAMES = """
    euskadi bizkaia gipuzkoa araba nafarroa lapurdi zuberoa bilbo donostia gasteiz iruñea baiona
    irun tolosa espainia frantzia europa madril paris berlin katalunia txile txina italia alemania
"""
VERBS = """
    izan egin egon eman esan joan etorri jakin eduki ekarri eraman ibili ikusi hasi utzi jarri bete
    atera bota jo hil jaso hartu sartu lortu sortu galdu heldu bildu kendu saldu
    jakinarazi ohartarazi gogorarazi geldiarazi helarazi ezagutarazi
"""
