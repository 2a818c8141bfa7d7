import pytest

from hivesight_rules.tournaments import roster
from hivesight_rules.tournaments.entry_list import read_entry_list
from hivesight_rules.tournaments.model import DeskError, Entrant, Plan, Tournament

LIST = [Entrant("Zoë Ash", 1500), Entrant("Bo Birch"), Entrant("Cy Cole", 1850)]


@pytest.mark.parametrize(
    "text",
    [
        "name,rating\nZoë Ash,1500\nBo Birch,\nCy Cole,1850\n",
        "Zoë Ash, 1500\nBo Birch\n\n Cy  Cole , 1850",
        "Zoe\u0308 Ash\t1500\rBo Birch\t\rCy Cole\t1850",
        "1. Zoë Ash 1500\n2. Bo Birch\n3. Cy Cole (1850)",
        "1;Zoë Ash;North club;1500\n2;Bo Birch;;\n3;Cy Cole;South;1850",
        "Zoë;Ash;1500\nBo;Birch;-\nCy;Cole;1850",
        "```\nname,rating\nZoë Ash,1.500E+03\nBo Birch\nCy Cole,1850\nTotal,3350\n```",
        "1500,Zoë Ash\n,Bo Birch\n1850,Cy Cole",
        "\ufeffsep=;\r\nSpring cup, 2026;;\r\n;;\r\nELO;Club; NAME \r\n"
        "1 500;x;Zoë Ash\r\nn/a;;Bo Birch\r\n1.850,0;;Cy Cole\r\n;;",
        'Players\n\n#,Player,Team,Hive rating\n1,Zoë Ash,A,"1,500"\n2,Bo Birch,A,unrated\n3,"Cy Cole",B,1850.0',
        "Nom;Prénom;Classement\nAsh;Zoë;1500\nBirch;Bo;\nNom;Prénom;Classement\nCole;Cy;1850",
        "\t".join(["Имя", "Фамилия", "Рейтинг"]) + "\nZoë\tAsh\t1500\nBo\tBirch\nCy\tCole\t1850",
    ],
)
def test_a_list_reads_the_same_however_it_was_typed_or_saved(text):
    assert read_entry_list(text) == LIST


@pytest.mark.parametrize(
    "names", [["Ash, Zoë", "Birch, Bo"], ["Player 1", "Player 2"], ["Team 1", "Team 2"], ["7", "=1+1"], ["Na", "Bo"]]
)
@pytest.mark.parametrize("header", ["", "Name\n"])
def test_names_that_look_like_something_else_stay_names(names, header):
    assert read_entry_list(header + "\n".join(names)) == [Entrant(name) for name in names]


@pytest.mark.parametrize(
    "text", ["team,name,rating\nAnn & Bo,Ann,10\nann & bo,Bo,20", "Player 1;Player 2;Rating\nAnn;Bo;15", "Ann & Bo, 15"]
)
def test_a_team_has_its_members_and_their_mean_rating(text):
    assert read_entry_list(text, teams=True) == [Entrant("Ann & Bo", 15, ("Ann", "Bo"))]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,rating\nAnn,15oo", "Line 2.*15oo"),
        ("\n,,\n", "no list"),
        ("PK\3\4\0\0", "no list"),
        ("x" * 61, "longer"),
        ("Who;Rating\nAnn;1500", "headed Name"),
    ],
)
def test_a_list_that_cannot_be_read_says_why(text, said):
    with pytest.raises(DeskError, match=said):
        read_entry_list(text)


@pytest.mark.parametrize("again", ["ZOË O'ASH", " zoë\u00a0 o\u2019ash", "Zoe\u0308 O'Ash", "\uff3aoë O'\u200bAsh"])
def test_a_duplicate_is_named_whatever_its_case_spacing_or_unicode_form(again):
    roster.enter(tournament := Tournament(Plan()), [Entrant("Zoë O'Ash")])
    with pytest.raises(DeskError) as refused:
        roster.enter(tournament, [Entrant("Bo"), Entrant(again)])
    assert refused.value.details == {"reason": "duplicate", "values": {"name": roster.tidy(again)}}
    assert len(tournament.players) == 1


def test_nobody_is_in_two_teams():
    with pytest.raises(DeskError, match="ann"):
        roster.enter(Tournament(Plan()), [Entrant("A", None, ("Ann", "Bo")), Entrant("B", None, ("ann", "Cy"))])
