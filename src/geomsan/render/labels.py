"""The words that sliders and origins add to a page."""

_ENGLISH = {
    "true": "true",
    "false": "false",
    "reset": "Reset",
    "unloaded": "The slider's data could not be loaded.",
    "loading": "Loading the slider's data…",
    "origin": "Where this comes from",
    "quoted": "Quoted from",
    "keys": "← → other numbers · Esc close",
    "slider": "slider",
    "shown": "on this page",
    "hidden": "hidden block {}",
    "files": "Definitions",
    "code": "Show the code",
    "recomputed": "Recomputed from code on this page: {}.",
    "unfinished": "Some of this page's code failed, so its numbers are not confirmed.",
    "others": "Not recomputed: {}.",
    "and": " and ",
    "number": "{} number{s}",
    "claim": "{} claim{s}",
    "quotation": "{} quoted",
    "waiver": "{} unchecked",
}
_KOREAN = {
    "true": "참",
    "false": "거짓",
    "reset": "처음으로",
    "unloaded": "슬라이더의 자료를 불러오지 못했습니다.",
    "loading": "슬라이더의 자료를 불러오는 중입니다…",
    "origin": "이 값이 나온 곳",
    "quoted": "인용한 값",
    "keys": "← → 다른 수 · Esc 닫기",
    "slider": "슬라이더",
    "shown": "본문의 코드",
    "hidden": "숨은 코드 {}",
    "files": "정의가 있는 파일",
    "code": "코드 보기",
    "recomputed": "이 페이지의 {}를 코드로 다시 계산했다.",
    "unfinished": "코드가 끝까지 실행되지 않아 이 페이지의 수를 확인하지 못했다.",
    "others": "{}는 다시 계산하지 않았다.",
    "and": "와 ",
    "number": "수 {}개",
    "claim": "주장 {}개",
    "quotation": "인용한 수 {}개",
    "waiver": "그대로 적은 수 {}개",
}


def slider_and_origin_words(language: str) -> dict[str, str]:
    return _KOREAN if language == "ko" else _ENGLISH
