"""The words that the book adds to a page."""

from typing import NamedTuple


class Labels(NamedTuple):
    figure: str
    table: str
    equation: str
    problem: str
    definition: str
    theorem: str
    lemma: str
    example: str
    proof: str
    numbered_section: str
    titled_section: str
    solution: str
    killer: str
    glossary: str
    search: str
    and_others: str
    no_date: str
    download: str
    in_the_text: str
    made_with: str


_KOREAN = Labels(
    figure="그림",
    table="표",
    equation="식",
    problem="문제",
    definition="정의",
    theorem="정리",
    lemma="보조정리",
    example="예",
    proof="증명",
    numbered_section="{}절",
    titled_section="「{}」",
    solution="함께 풀기",
    killer="킬러",
    glossary="용어집",
    search="검색",
    and_others="외",
    no_date="연도 미상",
    download="노트북으로 내려받기",
    in_the_text="본문",
    made_with="본문의 수는 {}에서 계산했다. 버전이 다르면 결과가 다르거나 실행되지 않을 수 있다.",
)
_ENGLISH = Labels(
    figure="Figure",
    table="Table",
    equation="Equation",
    problem="Problem",
    definition="Definition",
    theorem="Theorem",
    lemma="Lemma",
    example="Example",
    proof="Proof",
    numbered_section="Section {}",
    titled_section="“{}”",
    solution="Solution",
    killer="Hard",
    glossary="Glossary",
    search="Search",
    and_others="et al.",
    no_date="n.d.",
    download="Download as a notebook",
    in_the_text="in the text",
    made_with="The numbers in the text come from {}. Other versions may differ, or fail.",
)


def labels_for(language: str) -> Labels:
    return _KOREAN if language == "ko" else _ENGLISH
