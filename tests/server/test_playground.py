"""The playground in a real Chromium."""

import json
import threading

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from router import Gate, Router, Rule, Shape
from router.server import create_app
from router.testing import FakeLLM
from tests.support.browser import PHONE, chromium
from tests.support.provider import answer, eventually, hang, when
from tests.support.serving import events, serving

TWO_READINGS = "Write 10 blogs for my site"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a server's page. The test fails on a script error, a breach of the CSP or a request to elsewhere."""
    problems, pages = [], []

    def open_page(client, path="/", **options):
        home = str(client.base_url.join("/"))
        page = browser.new_page(**options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", lambda said: "Failed to load" in said.text or problems.append(said.text))
        page.on("request", lambda request: request.url.startswith(home) or problems.append(request.url))
        page.goto(str(client.base_url.join(path)))
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not problems


def press(page, name):
    page.get_by_role("button", name=name).click()


def write(page, text, assistant=""):
    page.get_by_label("Assistant says first").fill(assistant)
    page.get_by_label("Prompt").fill(text)
    expect(page.locator("#marked")).to_have_text(text)
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def anew(page, text, assistant=""):
    press(page, "Start anew")
    write(page, text, assistant)
    return page


def bubble(page, text):
    return page.locator("#thread button", has=page.get_by_text(text, exact=True))


def step(page, half, name):
    return page.locator(f"#{half} .path li").filter(has=page.get_by_text(name, exact=True))


def cards(page):
    return page.locator(".proposal.output .card")


def test_it_opens_on_an_offer_accepted_stopped_and_refused_and_a_revision_and_spends_nothing(visit, serve):
    llm = FakeLLM()
    page = visit(serve(Router(llm)))
    expect(page.locator("#thread button")).to_contain_text(["Accepts", "Stops", "Refuses", "5 days", "Revises"])
    expect(page.locator("#thread button").last).to_contain_text("Itinerary, 3 days")
    expect(cards(page).first).to_be_visible()
    bubble(page, "wait, stop").click()
    expect(page.locator("#turn .facts")).to_contain_text("stop: halt the work")
    page.get_by_label("Prompt").click()
    expect(page.locator("#marked")).to_have_text(TWO_READINGS)
    assert llm.questions == []


def test_a_follow_up_revises_the_reading_that_the_person_chose(visit, client):
    page = anew(visit(client), TWO_READINGS)
    cards(page).nth(1).click()
    expect(page.locator("#output h3")).to_have_text("Action plan")
    press(page, "Send")
    expect(page.get_by_label("Prompt")).to_have_value("")
    write(page, "make it 20")
    press(page, "Send")
    expect(bubble(page, "make it 20")).to_contain_text("Revises: Action plan")
    bubble(page, TWO_READINGS).click()
    expect(cards(page).first).to_be_disabled()


def test_a_shape_that_has_no_card_can_be_chosen(visit, client):
    page = anew(visit(client), TWO_READINGS)
    page.get_by_label("Something else").select_option("budget")
    expect(page.locator("#output h3")).to_have_text("Budget")
    expect(page.get_by_label("Something else")).to_have_value("budget")


@pytest.mark.parametrize(
    ("pins", "open_shapes"),
    [
        ({"shapes": ["checklist", "project", "budget", "routine"]}, {"checklist", "project", "budget", "routine"}),
        ({"content_mode": True}, {shape for shape in Shape if shape.holds_items}),
        ({"shape": "checklist"}, {"checklist"}),
    ],
)
def test_only_the_shapes_that_the_pins_leave_open_can_be_chosen(visit, client, pins, open_shapes):
    page = visit(client)
    page.route(
        "**/v1/events", lambda call: call.continue_(post_data=call.request.post_data_json | pins | {"ask": "always"})
    )
    anew(page, TWO_READINGS)
    output = Router().classify_sync(TWO_READINGS, **pins)
    listed = page.locator("select.other option").evaluate_all("options => options.map(({ value }) => value)")
    assert set(listed) - {""} == open_shapes - {reading["shape"] for reading in output.proposal().readings}


def test_the_last_message_can_be_taken_back_with_its_pins(visit, client):
    page = anew(visit(client), "go ahead", "Shall I add the tests?")
    page.get_by_label("Intent").select_option("travel")
    press(page, "Send")
    expect(bubble(page, "go ahead")).to_contain_text("Accepts")
    expect(page.get_by_label("Intent")).to_have_value("")
    press(page, "Edit last")
    expect(page.get_by_label("Intent")).to_have_value("travel")
    write(page, "go ahead")
    expect(page.locator("#turn h3")).to_have_text("Greeting")
    expect(page.locator("#thread li")).to_have_count(0)


def test_it_opens_on_two_readings_and_a_click_confirms_one(visit, client):
    page = visit(client)
    expect(page.locator("#output h3")).to_have_text("List of items")
    expect(step(page, "output", "Gate")).to_contain_text("two readings")
    cards(page).nth(1).click()
    expect(page.locator("#output h3")).to_have_text("Action plan")
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    expect(page.locator("#json")).to_contain_text('"source": "user"')
    cards(page).first.click()
    expect(page.locator("#output h3")).to_have_text("List of items")


def test_the_meter_shows_the_confidence_against_this_routers_gate(visit, serve):
    router = Router(gate=Gate(output=0.75))
    confidence = router.classify_sync(TWO_READINGS).confidence
    page = visit(serve(router))
    expect(page.locator("#output .meter")).to_contain_text("Gate 75%")
    track, fill, tick = (page.locator(f"#output .{part}").bounding_box() for part in ("track", "fill", "tick"))
    assert fill["width"] / track["width"] == pytest.approx(confidence, abs=0.01)
    assert (tick["x"] - track["x"]) / track["width"] == pytest.approx(0.75, abs=0.01)


def test_an_action_is_held_to_its_own_gate(visit, serve):
    page = visit(serve(Router(gate=Gate(turn=0.25, action=1))))
    anew(page, "add a login button")
    expect(page.locator("#turn .meter")).to_contain_text("Action gate 100%")
    expect(step(page, "turn", "Gate")).to_contain_text("below the gate")
    write(page, "what is a closure?")
    expect(page.locator("#turn .meter")).to_contain_text("Gate 25%")


@pytest.mark.parametrize(
    ("half", "gate", "text", "reason"),
    [
        ("turn", Gate(turn=0), "thanks a lot, Zbigniew from accounts", "there may be more to it"),
        ("output", Gate(intent=1), "Write 10 blogs on AI safety", "the intent is in doubt"),
    ],
)
def test_a_decision_that_is_unsure_past_the_gate_says_why(visit, serve, half, gate, text, reason):
    page = anew(visit(serve(Router(gate=gate))), text)
    expect(step(page, half, "Gate")).to_contain_text("Past the gate, yet unsure")
    expect(step(page, half, "Gate")).to_contain_text(reason)


def test_the_stance_and_the_scope_show(visit, client):
    page = visit(client)
    press(page, "sure, tomorrow")
    expect(page.locator("#turn .facts")).to_contain_text("defer: puts the work off")
    write(page, "why is this function slow?")
    expect(page.locator("#output .badge")).to_have_text("Out of scope")
    expect(page.locator("#turn .facts")).not_to_contain_text("stance")


def test_its_terms_are_explained_where_they_appear(visit, client):
    output = visit(client).locator("#output")
    for words in ("The gate is", "The matrix lists", "true: entries are the things", "PASS: give entries no times"):
        expect(output.get_by_text(words)).to_be_visible()


def test_typing_stays_local_and_sending_asks_the_llm(visit, serve):
    llm = FakeLLM(kind="action", shape="budget", content_mode=False)
    page = anew(visit(serve(Router(llm))), "Write 12 blogs for my site")
    assert llm.questions == []
    press(page, "Send")
    expect(page.locator("#output h3")).to_have_text("Budget")
    expect(step(page, "output", "LLM")).to_contain_text("Decided: Budget")


def test_a_repaired_shape_is_not_given_as_the_llms(visit, serve):
    page = anew(visit(serve(Router(FakeLLM(intent="build", shape="itinerary", content_mode=True)))), TWO_READINGS)
    press(page, "Send")
    expect(step(page, "output", "LLM")).to_contain_text("Answered: Itinerary")
    expect(step(page, "output", "Matrix")).to_contain_text("shape from itinerary to checklist")
    expect(page.locator("#output .answer")).to_contain_text("The matrix changed")


def test_the_encoder_is_in_the_path_only_when_it_is_on(visit, client):
    page = anew(visit(client), "hello")
    expect(page.locator("#turn .path b")).to_have_text(["Rules", "Classifier", "Gate", "LLM", "Person"])

    def with_an_encoder(call):
        reply = call.fetch()
        if not call.request.post_data:
            return call.fulfill(response=reply, body=reply.text().replace('"hasEncoder": false', '"hasEncoder": true'))
        route = events(reply.text())[0][1]
        if call.request.post_data_json["text"] == "hello there":
            mark = {"rule": "encoder", "text": "", "start": 0, "end": 0}
            route["turn"] |= {"source": "classifier", "evidence": [mark]}
        return call.fulfill(body=f"event: decision\ndata: {json.dumps(route)}\n\n")

    for path in ("/", "/v1/events"):
        page.route(str(client.base_url.join(path)), with_an_encoder)
    page.reload()
    anew(page, "hello")
    expect(step(page, "turn", "Encoder")).to_contain_text("Not needed")
    write(page, "hello there")
    tiers = ["Rules", "Classifier", "Gate", "Encoder", "Gate", "LLM", "Person"]
    expect(page.locator("#turn .path b")).to_have_text(tiers)
    expect(step(page, "turn", "Encoder")).to_contain_text("Decided: Greeting")
    expect(step(page, "turn", "Rules")).to_contain_text("No hits")


def test_the_guess_shows_until_the_llm_answers(visit, serve, provider):
    released = threading.Event()
    provider.will(when(released, answer(kind="action", shape="budget", in_scope=True)))
    page = visit(serve(Router(provider.llm())))
    press(anew(page, TWO_READINGS), "Send")
    expect(step(page, "output", "LLM")).to_contain_text("Asking")
    expect(page.locator("#output h3")).to_have_text("List of items")
    released.set()
    expect(page.locator("#output h3")).to_have_text("Budget")


def test_a_failed_llm_raises_an_alert_in_sight(visit, serve):
    page = visit(serve(Router(FakeLLM(fail="timeout"))), viewport=PHONE)
    press(page, "Send")
    expect(page.get_by_role("alert")).to_contain_text("timeout")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    expect(step(page, "output", "LLM")).to_contain_text("timeout")


def test_taking_a_message_back_cancels_its_llm_call(visit, serve, provider):
    provider.will(hang())
    page = visit(serve(Router(provider.llm())))
    press(page, "Send")
    expect(step(page, "output", "LLM")).to_contain_text("Asking")
    eventually(lambda: provider.active == 1)
    press(page, "Edit last")
    eventually(lambda: provider.active == 0)


def test_a_stalled_server_shows_as_waiting_and_a_dropped_one_keeps_the_result(visit, client):
    page, held = anew(visit(client), TWO_READINGS), []
    page.route("**/v1/events", lambda call: held.append(call), times=1)
    page.get_by_label("Prompt").fill("hello")
    expect(page.get_by_text("Waiting for the server")).to_be_visible()
    expect(page.locator("#result")).to_have_css("opacity", "0.5")
    eventually(lambda: page.wait_for_timeout(10) or held)
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.get_by_text("Waiting for the server")).to_be_hidden()
    expect(page.locator("#output h3")).to_be_visible()
    expect(page.locator("#evidence-title")).to_contain_text("an earlier text")
    press(page, "Try again")
    expect(page.locator("#turn h3")).to_have_text("Greeting")
    expect(page.get_by_role("alert")).to_be_empty()


def test_a_failed_confirmation_keeps_the_result_and_can_be_made_again(visit, client):
    page = visit(client)
    page.route("**/v1/confirm", lambda call: call.abort(), times=1)
    cards(page).nth(1).click()
    expect(page.get_by_role("alert")).to_contain_text("not confirmed")
    expect(page.locator("#output h3")).to_have_text("List of items")
    cards(page).nth(1).click()
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    expect(page.get_by_role("alert")).to_be_empty()


def test_the_host_can_go_on_only_when_both_questions_are_answered(visit, serve):
    page = visit(serve(Router(ask="always")))
    cards(page).first.click()
    expect(page.locator(".proposal.output")).to_contain_text("still open")
    expect(page.get_by_text("The host can go on")).to_have_count(0)
    page.locator(".proposal.turn .card").first.click()
    expect(page.get_by_text("The host can go on")).to_have_count(2)


def test_a_changed_selector_says_which_choice_it_dropped(visit, client):
    page = visit(client)
    cards(page).nth(1).click()
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    choice = cards(page).nth(1).locator("strong").inner_text()
    page.get_by_label("Complexity").select_option("massive")
    expect(page.locator("#dropped")).to_contain_text(f"“{choice}” was dropped")
    expect(page.locator("#output .badge")).to_have_text("Ambiguous")


def test_back_returns_to_the_same_thread_form_and_result(visit, client):
    page = anew(visit(client), "Write 10 blogs on AI safety")
    press(page, "Send")
    page.get_by_label("Complexity").select_option("massive")
    write(page, "make it 20")
    page.get_by_role("link", name="OpenAPI schema").click()
    page.wait_for_url("**/openapi.json")
    page.go_back()
    expect(page.get_by_label("Prompt")).to_have_value("make it 20")
    expect(page.get_by_label("Complexity")).to_have_value("massive")
    expect(page.locator("#marked")).to_have_text("make it 20")
    expect(page.locator("#thread button")).to_contain_text(["10 items"])


def test_a_late_reply_about_an_older_text_is_dropped(visit, client):
    page = anew(visit(client), TWO_READINGS)
    # The next reply arrives whole, too early for an abort to stop it, and is handed to the page late.
    page.evaluate("""() => {
        const real = window.fetch;
        window.fetch = async (...request) => {
            window.fetch = real;
            const text = await (await real(...request)).text();
            await new Promise((resolve) => { window.release = resolve; document.body.dataset.held = "yes"; });
            return new Response(text);
        };
    }""")
    page.get_by_label("Prompt").fill("ping")
    expect(page.locator("body")).to_have_attribute("data-held", "yes")
    write(page, "hello")
    page.evaluate("() => { release(); return new Promise((resolve) => setTimeout(resolve, 300)); }")
    assert page.locator("#turn h3").inner_text() == "Greeting"


def test_the_selectors_pin_and_a_pin_that_overrides_the_matrix_says_so(visit, client):
    page = visit(client)
    page.get_by_label("Output as").select_option(label="Itinerary")
    page.get_by_label("Intent").select_option("travel")
    page.get_by_label("Complexity").select_option("massive")
    for fact in ("itinerary", "travel", "massive"):
        expect(page.locator("#output .facts")).to_contain_text(fact)
    expect(step(page, "output", "Matrix")).to_contain_text("Valid for travel")
    page.get_by_label("Intent").select_option("build")
    expect(step(page, "output", "Matrix")).to_contain_text("Overridden by a pin")


def test_it_shows_the_routers_own_catalog_and_its_labels_stay_text(visit, serve):
    deck = {"description": "Cards to memorise.", "label": "<i>Deck</i>", "names": ["flashcards"]}
    own = {"shapes": {"deck": deck, "calendar": None}, "intents": {"exams": {"description": "<i>Sitting</i> exams"}}}
    page = anew(visit(serve(Router(catalog=own))), "Make flashcards on the kings of France")
    expect(page.locator("#output h3")).to_have_text("<i>Deck</i>")
    page.get_by_label("Output as").select_option(label="<i>Deck</i>")
    page.get_by_label("Intent").select_option("exams")
    expect(step(page, "output", "Matrix")).to_contain_text("Valid for exams")
    assert page.locator("i, option[value=calendar]").count() == 0
    assert page.get_by_role("button", name="a pin").count() == 0


def test_every_example_gets_a_decision(visit, client):
    page = visit(client)
    expect(cards(page).first).to_be_visible()
    examples = page.locator("#examples button").all()
    assert len(examples) >= 5
    for example in examples:
        example.click()
        expect(page.locator("#marked")).to_have_text(page.get_by_label("Prompt").input_value())
        expect(page.locator("#turn h3")).to_be_visible()


def test_evidence_is_marked_by_code_point(visit, serve):
    page = visit(serve(Router(rules=[Rule("stripes", "zebra", kind="question")])))
    write(page, "🎉𝒳👩‍👩‍👧 the zebra 🎉 again")
    assert "".join(page.locator("mark[title*=stripes]").all_text_contents()) == "zebra"


def test_a_lone_surrogate_in_the_box_is_still_decided(visit, client):
    page = visit(client)
    page.get_by_label("Prompt").fill("hello ")
    page.evaluate("document.execCommand('insertText', false, '\\ud83c')")
    expect(page.locator("#marked")).to_have_text("hello \ufffd")


def test_markup_stays_text(visit, serve):
    markup = "<img src=x onerror=document.title=1><b id=bold>bold</b></textarea></script>"
    page = visit(serve(Router(ask="always", rules=[Rule("<i>tag</i>", "<img.*?>", kind="action")])))
    anew(page, f"Write 10 blogs about {markup} for my site", markup)
    press(page, "Send")
    expect(page.locator("#thread p")).to_contain_text(markup)
    cards(page).nth(1).click()
    expect(page.locator("#output .badge")).to_have_text("Confirmed")
    expect(page.locator("#hits")).to_contain_text("<i>tag</i>")
    assert page.locator("img, #bold, i").count() == 0
    assert page.title() == "router playground"


def test_the_policy_allows_nothing_but_the_pages_own_code(client):
    policy = dict(part.split(" ", 1) for part in client.get("/").headers["content-security-policy"].split("; "))
    assert (policy["default-src"], policy["connect-src"], policy["frame-ancestors"]) == ("'none'", "'self'", "'none'")
    assert [source[:8] for name in ("script-src", "style-src") for source in policy[name].split()] == ["'sha256-"] * 2


def test_it_works_by_keyboard_alone(visit, serve):
    page = visit(serve(Router(FakeLLM(kind="action", intent="create", shape="checklist", content_mode=True))))

    def tab_to(target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                assert target.evaluate("node => getComputedStyle(node).outlineStyle") == "solid"
                return
        pytest.fail("Tab never reaches it")

    expect(cards(page).first).to_be_visible()
    tab_to(page.get_by_label("Prompt"))
    page.keyboard.press("Control+A")
    page.keyboard.type("Write 5 blogs for my site")
    page.keyboard.press("Control+Enter")
    expect(step(page, "output", "LLM")).to_contain_text("Decided")
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    tab_to(cards(page).nth(1))
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Action plan, by user")
    expect(cards(page).nth(1)).to_be_focused()
    expect(cards(page).nth(1)).to_have_attribute("aria-pressed", "true")


def test_it_fits_a_phone_in_light_and_dark(visit, client):
    backgrounds = []
    for scheme in ("light", "dark"):
        page = visit(client, viewport={"width": 320, "height": 640}, color_scheme=scheme)
        write(page, f"Write 10 blogs for my site {'w' * 200}")
        assert page.evaluate("() => document.documentElement.scrollWidth") == 320
        backgrounds.append(page.evaluate("() => +getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]"))
    assert backgrounds[0] > 200 > 50 > backgrounds[1]


def test_on_a_phone_the_selectors_fit_their_labels_and_sending_scrolls_to_the_decision(visit, client):
    page = visit(client, viewport=PHONE)
    expect(cards(page).first).to_be_visible()
    for selector in page.locator("select").all():
        given = selector.bounding_box()["width"]
        assert given >= selector.evaluate("box => { box.style.width = 'max-content'; return box.offsetWidth - 1; }")
    expect(page.locator("#marked")).not_to_be_in_viewport()
    press(page, "Send")
    expect(cards(page).first).to_be_in_viewport(ratio=1)


def test_a_token_is_tried_once_when_it_is_submitted_and_works_under_a_prefix(visit):
    host = FastAPI()
    host.mount("/tools/router", create_app(Router(), token="s3cret"))
    with serving(host) as client:
        page, tried = visit(client, "/tools/router", viewport=PHONE), []
        expect(page.locator("#empty")).to_contain_text("token")
        page.on("request", lambda request: tried.append(request.headers.get("authorization")))
        page.get_by_label("Token").press_sequentially("wrong", delay=100)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("did not accept")
        expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
        assert tried == ["Bearer wrong"]
        page.get_by_label("Token").fill("s3cret")
        press(page, "Use it")
        cards(page).nth(1).click()
        expect(page.locator("#output .badge")).to_have_text("Confirmed")
        expect(page.get_by_role("alert")).to_be_empty()
