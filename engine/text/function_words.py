"""The words that carry grammar and no topic, by language.

Stored terms leave these words out, so the lists cannot follow a library's releases. Published
stop-word lists also hold such words as "trabajo" and "voie", which a taxonomy needs. For the same
reason, a word is left out here if it is also a common noun once its accents are gone, as "été" is.
"""

from functools import cache
from typing import NamedTuple

from semkin.engine.text.cutting.alphabet import folded

_WORDS = {
    "en": (
        """no not never neither nor none without cannot dont doesnt didnt isnt arent wasnt werent
        hasnt havent hadnt wouldnt couldnt shouldnt""",
        "and or nor but however although though whereas while yet except because",
        """a an the this that these those some any each every all both either such other another own
        same i me my mine myself we us our ours ourselves you your yours yourself yourselves he him
        his himself she her hers herself it its itself they them their theirs themselves who whom
        whose which what when where why how whether if as than then so there here am is are was were
        be been being have has had having do does did doing will would shall should can could may
        might must of in on at by for with to from into onto upon about above below over under up
        down out off through during before after between among against until since within via per
        very too just also only more most again once""",
    ),
    "de": (
        "nicht kein keine keinen keinem keiner keines ohne nie niemals nichts weder nein",
        "und oder aber sondern jedoch sowie obwohl weil denn",
        """der die das den dem des ein eine einen einem einer eines dies diese dieser dieses diesen
        diesem jede jeder jedes jeden jedem alle allen ich mich mir du dich dir er ihn ihm sie ihr
        ihnen es wir uns euch sich man mein meine meinen meinem meiner meines dein deine sein seine
        seinen seinem seiner seines ihre ihren ihrem ihrer ihres unser unsere unseren wer was wie wo
        wann warum welche welcher welches bin bist ist sind seid war waren gewesen habe hast hat
        haben hatte hatten werde wird werden wurde wurden worden kann können konnte muss müssen soll
        sollen sollte in im ins an am auf aus bei beim mit nach seit von vom zu zum zur für gegen um
        durch über unter vor hinter neben zwischen bis während dass ob wenn als so da dann dort hier
        auch noch nur schon sehr mehr wieder""",
    ),
    "es": (
        "no sin ningún ninguno ninguna nunca jamás ni tampoco nada",
        "y e o u ni pero sino aunque porque mientras",
        """el la los las lo un una unos unas al del este esta estos estas esto ese esa esos esas eso
        aquel aquella cada todo toda todos todas otro otra otros otras algún alguna algunos algunas
        yo me mi mis tú tus ella ellos ellas le les se su sus nos nosotros nuestro nuestra usted
        ustedes que quien cual cuando donde como si soy es somos son era eran fue fueron ser sido
        estoy están estaba estar he ha han hemos hay había haber tengo tiene tienen tenía tuvo puede
        pueden de a en con por para sobre entre desde hasta hacia contra durante según tras ante muy
        más ya también aquí aún todavía""",
    ),
    "fr": (
        "pas non sans aucun aucune jamais ni rien",
        "et ou ni mais cependant toutefois",
        """le la les l un une des du de d au aux ce cet cette ces c ça cela chaque tout toute tous
        toutes autre autres même je j me m moi tu te t toi il elle on nous vous ils elles lui leur
        leurs eux se s y en mon ma mes ta tes son sa ses notre nos votre vos qui que qu quoi dont
        quand comme si ne n suis es est êtes sont était étaient sera être ai as a avons avez ont
        avait avaient eu avoir peut peuvent doit dans sur sous avec pour par chez entre vers contre
        depuis pendant avant après très plus aussi encore déjà ici""",
    ),
    "it": (
        "non no senza nessun nessuno nessuna mai niente nulla",
        "e ed o oppure ma però tuttavia mentre perché",
        """il lo la i gli le l un uno una di d del dello della dei degli delle dell a ad al allo
        alla ai agli alle all da dal dallo dalla dai dagli dalle dall in nel nello nella nei negli
        nelle nell su sul sullo sulla sui sugli sulle sull con per tra fra contro durante dopo
        questo questa questi queste quello quella quelli quelle ogni tutto tutta tutti tutte altro
        altra altri altre io mi tu ti lui lei noi ci c voi vi loro si ne mio mia miei mie tuo tua
        suo sua suoi sue nostro nostra che chi cui quale quando dove come se sono siamo erano fu
        essere sta ho hai ha abbiamo hanno aveva avuto avere può molto più anche già ancora qui""",
    ),
    "nl": (
        "niet geen zonder nooit niets noch nee",
        "en of maar noch echter hoewel omdat want terwijl",
        """de het een dit dat deze die elk elke ieder alle andere ik me mij je jij u hij hem zij ze
        haar we wij ons jullie hun hen zich men er mijn jouw uw zijn onze wie wat waar wanneer hoe
        welke ben bent is was waren geweest heb hebt heeft hebben had hadden word wordt worden werd
        werden kan kunnen kon moet moeten zal zullen zou in op aan bij met van voor naar uit om door
        over onder tussen tegen tot te na sinds tijdens als dan zo ook nog al zeer hier daar""",
    ),
    "pt": (
        "não sem nenhum nenhuma nunca jamais nem nada",
        "e ou nem mas porém contudo embora porque enquanto",
        """o a os as um uma uns umas de do da dos das em no na nos nas num numa ao aos por pelo pela
        pelos pelas para com sobre entre desde até contra durante após este esta estes estas isto
        esse essa esses essas isso aquele aquela cada todo toda todos todas outro outra outros
        outras algum alguma eu me tu te ele ela eles elas você vocês lhe lhes se meu minha meus
        minhas seu sua seus suas nosso nossa que quem qual quando onde como sou somos são eram foi
        foram ser sido estou estão estava estar há havia tenho tem temos tinha teve ter pode podem
        muito mais já também ainda aqui""",
    ),
}


class FunctionWords(NamedTuple):
    """As tokens spell them."""

    negations: list[str]
    conjunctions: list[str]
    every: list[str]


def base_language(tag: str) -> str:
    """The "pt" of "pt-BR"."""
    return tag.lower().replace("_", "-").partition("-")[0]


@cache
def function_words(language: str) -> FunctionWords:
    """None, for a language that is not listed."""
    lists = _WORDS.get(base_language(language), ("", "", ""))
    negations, conjunctions, others = (list(map(folded, words.split())) for words in lists)
    return FunctionWords(negations, conjunctions, negations + conjunctions + others)
