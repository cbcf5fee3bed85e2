"""Spanish function words, spelled as normalisation leaves them: with no accents."""

# Forms that are also everyday content words stay out: bajo (low), estado (state), era, sed, vía.
_ARTICLES_AND_PREPOSITIONS = """
    el la lo los las un una unos unas al del
    a ante con contra de desde durante en entre hacia hasta mediante para por segun sin sobre tras
"""
_CONJUNCTIONS = "aunque e mientras ni o pero porque pues que si sino u y"
_PRONOUNS_AND_DETERMINERS = """
    yo me mi mis tu tus te ti ella ellas ello ellos le les se su sus nos nosotros nosotras os
    vosotros vosotras usted ustedes nuestro nuestra nuestros nuestras
    este esta esto estos estas ese esa eso esos esas aquel aquella aquello aquellos aquellas
    algo alguien algun alguna algunos algunas nada nadie ningun ninguna cada cualquier cuyo cuya
    otro otra otros otras todo toda todos todas mismo misma mismos mismas
    mucho mucha muchos muchas tanto tanta varios varias
"""
_ADVERBS = """
    ademas ahi ahora alli antes aqui asi aun casi despues entonces incluso luego mas menos muy no
    nunca siempre solo tambien tampoco tan todavia ya
"""
_AUXILIARIES = """
    ser soy eres es somos son eran fue fueron sea sean sera seran seria sido siendo
    estar estoy estamos estan estaba estaban estuvo
    haber he ha has hemos han hay habia habian habra habria haya hayan hubo hubiera
"""
_QUESTION_WORDS = "como cual cuales cuando cuanto cuanta cuantos cuantas donde quien quienes"

QUESTION_WORDS = frozenset(_QUESTION_WORDS.split())
STOP_WORDS = frozenset(
    word
    for group in (
        _ARTICLES_AND_PREPOSITIONS,
        _CONJUNCTIONS,
        _PRONOUNS_AND_DETERMINERS,
        _ADVERBS,
        _AUXILIARIES,
        _QUESTION_WORDS,
    )
    for word in group.split()
)
