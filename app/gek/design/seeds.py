"""What `suggest` knows of a language beside its corpus. The lists are model-written."""

from collections.abc import Mapping
from typing import NamedTuple


class Seeds(NamedTuple):
    #: Examples of each kind of noun. Word vectors extend them to the rest.
    kinds: Mapping[str, str]
    #: Words that no participant should meet unawares.
    offensive: str = ""
    #: Everyday verbs for what a person does to a thing. With none, the corpus's counts pick some.
    actions: str = ""
    #: Verbs of beginning and ending, and the verbs of making and using up that they can stand for.
    metonymic: str = ""
    covert: str = ""


SEEDS = {
    "en": Seeds(
        {
            "worker": "accountant actor actress archer architect artist astronaut astronomer athlete "
            "author baker banker barber bartender biologist blacksmith boxer bride builder burglar "
            "butcher butler captain carpenter cashier chef chemist clerk climber clown composer "
            "cowboy cyclist dancer dentist detective diver doctor driver drummer editor electrician "
            "engineer explorer farmer filmmaker firefighter fisherman gambler gardener golfer "
            "guitarist hiker historian housewife hunter janitor jockey journalist judge king knight "
            "lawyer librarian magician maid mechanic merchant miner monk musician novelist nurse "
            "painter pharmacist photographer pianist pilot pirate plumber poet policeman priest "
            "princess professor programmer queen rancher reporter sailor scientist sculptor "
            "secretary shepherd sheriff singer sniper soldier student surgeon tailor teacher thief "
            "toddler tourist violinist waiter waitress warrior writer",
            "person": "man woman person people friend mother father son brother sister wife uncle "
            "member leader owner user individual fellow guy lady adult stranger victim resident "
            "citizen participant founder supporter follower opponent descendant successor partner "
            "winner other companion creator native inhabitant enemy",
            "animal": "bear bird bull butterfly camel cat cow deer dog donkey duck elephant fox frog "
            "goat goose horse insect kitten lamb lion monkey mouse pig pigeon pony puppy "
            "rabbit rat salmon shark sheep snake spider squirrel tiger trout whale wolf",
            "food": "apple bacon banana beef beer biscuit bread burger butter cabbage cake candy "
            "carrot champagne cheese chocolate cocktail coffee cookie corn dessert dough egg "
            "flour garlic grape ham honey juice lemon lemonade lettuce meal meat medicine "
            "milk mushroom onion pancake pasta peach pie pill pizza pork potato pumpkin rice "
            "salad sandwich sauce sausage soup steak sugar tea tomato wheat whiskey wine",
            "object": "airplane anchor apron armor arrow axe backpack bag ball balloon bandage barrel "
            "basket battery bed bell belt bench bicycle bike blanket boat bomb boot bottle "
            "bowl box bracelet brake brick briefcase broom brush bucket bulb bullet bus cable "
            "cage camera candle cannon canoe canvas car card cargo carpet cart cash chain "
            "chair chalk cigar cigarette clay clock cloth coat coin comb computer costume "
            "crate crown cup curtain dagger desk diamond doll door drawer dress drum engine "
            "envelope fence flag floor flower flute fork fridge gate glove gown grenade "
            "guitar gun hammer hat helicopter helmet jacket jar jewel kettle key kite knife "
            "ladder lamp lantern laptop log luggage marble mask medal microphone microscope "
            "mirror motorcycle mug necklace needle net notebook oven package parcel pen "
            "pencil phone piano pillow pipe pistol plate pot printer purse radio razor ribbon "
            "rifle ring robe rocket roof rope rug saddle scarf seed shelf shield ship shirt "
            "shoe shovel sink skirt soap sock sofa spear spoon statue stone stove suit "
            "suitcase sweater sword syringe table taxi telescope tent ticket tire toilet "
            "torch towel toy tractor tray treasure tree trophy truck trumpet umbrella uniform "
            "violin wagon wall wallet wheel whip wig window wood yacht",
            "substance": "oxygen carbon acid gas protein molecule cell electron enzyme hydrogen "
            "radiation liquid material substance particle air chemical tissue fluid atom",
            "body": "hand arm leg head eye nose finger foot shoulder knee neck mouth ear lip chest face",
            "building": "apartment barn bathroom bedroom bridge cabin castle chapel church classroom "
            "cottage factory garage garden hospital hotel house hut kitchen library museum "
            "office palace prison restaurant road shop stadium temple tower tunnel",
            "place": "area region city country town district coast valley island river mountain "
            "territory side edge surface north border world corner top bottom",
            "work": "album article book cartoon contract diary essay film hymn invitation letter "
            "magazine manuscript map menu movie newspaper novel painting photograph poem "
            "portrait poster prescription recipe report script sermon song sonnet speech "
            "story symphony textbook thesis",
            "group": "government company army team committee party council organization family crowd "
            "group band community agency crew population",
            "measure": "year day hour week minute mile percent amount number piece part kind type pair "
            "rest half lot level rate size series variety set bit",
            "abstract": "idea opinion freedom truth theory reason hope fear honesty justice belief "
            "attitude wisdom luck ability courage method purpose policy doubt patience pride logic "
            "success mood habit principle irony mercy quality loyalty sorrow tendency virtue concept",
            "event": "war battle election meeting attack accident journey game race ceremony process "
            "development production growth investigation treatment movement operation sale",
        },
        offensive="anus ass bastard bitch breast cock corpse dick faggot fuck gypsy molest murder "
        "negro nigger penis porn prostitute pussy rape savage semen sex shit slave slut sperm "
        "suicide testicle torture vagina whore",
        actions="adjust admire assemble bake boil borrow break bring build burn bury buy carry carve "
        "catch chase check choose chop clean climb close collect cook copy count cut damage decorate "
        "deliver design destroy discover drag draw drink drive drop eat edit empty examine fasten "
        "feed fetch fill fix fly fold forget fry gather grab grip guard harvest hide hold inspect "
        "install kick lift light load lock lose measure mend mix move open order pack paint peel "
        "photograph pick plant polish pour prepare print pull purchase push raise read remove rent "
        "repair replace restore retrieve ride roast seize select sell shake sharpen shoot slice smash "
        "spill spot steal study swing taste tear test throw toss touch trim unload wash watch wear "
        "weigh wipe wrap write",
        metonymic="begin finish start",
        covert="assemble bake brew build carve compose construct cook craft design devour dig draft "
        "draw drink eat edit engrave film forge knit mend paint prepare read recite record repair "
        "restore revise sculpt sew sing sip sketch smoke solve translate type weave write",
    ),
    "de": Seeds(
        {
            "worker": "koch bauer pilot lehrer arzt soldat jäger maler fahrer bäcker richter "
            "polizist forscher händler sänger schüler künstler handwerker fischer",
            "person": "mann frau mensch person freund mutter vater sohn mitglied einwohner bürger",
            "animal": "hund katze pferd kuh schaf schwein vogel löwe schlange wolf maus",
            "food": "brot apfel suppe kuchen käse wein bier kaffee fleisch ei kartoffel milch",
            "object": "messer hammer seil stuhl tisch flasche hemd hut schuh auto boot fahrrad "
            "lampe schwert tür fenster ball rad baum blume stein holz papier",
            "body": "hand arm bein kopf auge nase finger fuß mund ohr",
            "building": "haus kirche brücke burg turm hotel fabrik straße garten",
            "place": "gebiet region stadt land küste insel fluss berg seite welt",
            "work": "buch brief lied gedicht roman film artikel bericht bild zeitung",
            "group": "regierung unternehmen armee mannschaft partei gruppe familie ausschuss",
            "measure": "jahr tag stunde woche meter prozent menge zahl teil art hälfte",
            "abstract": "idee meinung freiheit wahrheit theorie grund hoffnung angst gerechtigkeit "
            "glaube mut methode zweck zweifel erfolg qualität verantwortung",
            "event": "krieg schlacht wahl angriff unfall reise spiel entwicklung debatte",
        }
    ),
}
