"""Short model-written news in several languages."""

SPANISH = (
    "El equipo ganó el partido con dos goles en la segunda parte, y los aficionados lo celebraron "
    "por las calles de la ciudad."
)
IN_LANGUAGE = {
    "es": SPANISH,
    "eu": "Taldeak partida irabazi zuen atzo, eta zaleak oso pozik daude, baina ez dute ezer "
    "ospatu, oraindik hainbat jardunaldi falta direlako.",
    "tr": "Takım bu maçı iki golle kazandı ve taraftarlar için çok güzel bir gece oldu, ancak "
    "teknik direktör daha sonra her şeyi eleştirdi.",
    "en": "The team won the match with two goals in the second half, and the fans said that it "
    "was their best night of the year.",
    "fr": "Le club a gagné le match avec deux buts dans la seconde période, et les supporters "
    "sont restés pour fêter cette victoire qui ne sera pas oubliée.",
    "ca": "El club va guanyar el partit amb dos gols, i els aficionats ho van celebrar fins molt "
    "tard als carrers dels barris.",
    "pt": "A equipa venceu o jogo com dois golos na segunda parte, e os adeptos não foram embora, "
    "mas ainda ficaram em festa pela noite.",
    "it": "La squadra ha vinto la partita con due gol nel secondo tempo, e i tifosi sono rimasti "
    "per la festa che non finiva più.",
    "de": "Die Mannschaft hat das Spiel mit zwei Toren gewonnen, und die Fans wollten nach dem "
    "Abpfiff nicht mehr aus dem Stadion.",
}

SPANISH_NEWS = {
    "política": [
        "Las elecciones se celebrarán en mayo, según anunció ayer el Gobierno.",
        "La elección del presidente divide a los partidos del Parlamento.",
        "El Gobierno aprobó la ley con los votos de tres partidos.",
        "Sánchez defendió en el Parlamento las leyes de este año.",
    ],
    "deportes": [
        SPANISH,
        "El delantero marcó un gol y dio la victoria a su equipo.",
        "Los equipos de la liga fichan más delanteros que hace diez años.",
        "La lesión en el ano deja al portero fuera del equipo y de la liga.",
    ],
}
