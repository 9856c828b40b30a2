from playground.sandbox.script.phrases.book import CODE, FORMULA, TABLE_ROWS, Phrases

ENGLISH = Phrases(
    label="*Simulated reply from the sandbox. No model wrote this.*",
    openings=("You asked:", "Your prompt arrived intact:", "Here is what reached the sandbox:", "You wrote:"),
    facts="This is prompt {turn} of the conversation, addressed to `{model}`.",
    instructed=" A system instruction came with it.",
    tips=(
        "**Shape the output.** Add a JSON schema, and the reply will follow it field by field.",
        "**Watch it think.** Turn on thought summaries and raise the thinking level.",
        "**Set a limit.** A small output limit cuts the reply short, as it would on a real model.",
        "**Attach an image.** The reply will give its type, its size and its dimensions.",
        "**Ask for more.** Request a table, some code, a formula or a detailed guide.",
        "**Repeat a run.** The same seed gives the same reply, word for word.",
    ),
    closings=(
        "Connect a real model to get a real answer to the same prompt.",
        "The same request will run unchanged on a connection with a Gemini key.",
        "For an answer in earnest, switch to a connection with a real model.",
    ),
    attachments="The sandbox cannot see or hear, but it can measure. This is what you attached:",
    size="{bytes:,} bytes",
    pixels="{} × {} pixels",
    linked="linked at {uri} and not fetched",
    result="**{name}** returned:",
    failure="**{name}** failed with an error:",
    result_files="The result came with:",
    uploaded="uploaded through the Files API",
    options={
        "resolution": "at `{}` resolution",
        "start": "from {:g} s",
        "end": "to {:g} s",
        "fps": "at {:g} frames a second",
    },
    captions={
        "image": "Here is a landscape in place of the image that you described. Ask for a change, and it is edited.",
        "edit": "Here is the previous image, edited: a balloon has been added.",
        "video": "Here is a short clip in place of the video that you described.",
        "document": "Here is a one-page document.",
    },
    second_query="{query} latest",
    pages=("An overview (simulated)", "Research notes (simulated)", "Recent news (simulated)"),
    photo="A photograph (simulated)",
    excerpt="A simulated passage that stands in for the words of a real source.",
    places=(
        ("Juniper Café (simulated)", "Quiet in the morning, and the coffee is excellent."),
        ("Harbour Kitchen (simulated)", "Generous plates and a view of the water."),
    ),
    review="Review of {name}",
    findings={
        "search": "The first result gives a **general overview** of the subject.",
        "agreement": "A second source agrees with it — and adds figures of its own.",
        "news": "The most recent report says that little has changed since.",
        "photo": "An image search found a matching photograph.",
        "read": "The page at {url} counts as read.",
        "unread": "The page at {url} could not be read ({status}).",
        "location": "These places are near {place}.",
        "place": "**{name}** is a short walk away, and visitors speak well of it.",
        "file": "Page {page} of **{name}** covers the question.",
        "mcp": "The tool **{name}** on the MCP server **{server}** found two matches.",
        "mcp_failed": "The tool **{name}** on the MCP server **{server}** failed.",
        "code": "The code adds up a row of squares, which comes to **{output}**.",
        "code_failed": "The code failed, because it read past the end of a list.",
    },
    sentence_gap=" ",
    nothing_ran="The tools were simulated too: nothing was fetched, and nothing was executed.",
    titles=("A simulated title", "Simulated heading", "Sample title (simulated)"),
    values=(
        "Simulated text: a real model would write this from your prompt.",
        "A simulated value that stands in for a model's own words.",
        "Simulated wording, here to show the shape of the answer.",
        "This sentence is simulated; the structure around it follows your schema.",
    ),
    thoughts=(
        (
            "**Reading the request**\n\nThis thinking is simulated. I start by separating what is given from what is "
            "asked.",
            "**Framing the problem**\n\nThis thinking is simulated. First I note the facts and the form that the "
            "answer should take.",
        ),
        (
            "**Choosing an approach**\n\nThe first idea is tempting but untested, so I will go one step at a time.",
            "**Weighing the options**\n\nThere are two ways in. The direct one is shorter and easier to check.",
        ),
        (
            "**Working it through**\n\nEach step follows from the one before, and no condition is left unused.",
            "**Following the steps**\n\nI name the unknown, write down what constrains it, and simplify.",
        ),
        (
            "**Checking the result**\n\nPut back into the original conditions, the result holds.",
            "**Looking for mistakes**\n\nI try the edge cases. Nothing breaks, so I can write the answer.",
        ),
    ),
    sections={
        "guide": (
            "# Retrying with exponential backoff\n\nThis stock guide stands in for the one that you asked for. "
            "Requests fail for passing reasons: a busy server, a dropped connection, a rate limit. Trying again at "
            "once makes the crowd worse, so a good client **waits longer after each failure**.",
            "# A short guide to backoff\n\nThis stock guide stands in for the one that you asked for. When a service "
            "is overloaded, the kindest thing that a client can do is slow down. **Exponential backoff** doubles the "
            "pause after every failure, which gives the service room to recover.",
        ),
        "formula": (
            "## The formula\n\nWith a base delay $b$ and a cap $c$, the wait after failure $n$, counted from zero, "
            f"and the total of $k$ uncapped waits are:\n\n{FORMULA}",
            "## How the wait grows\n\nCount failures from $n = 0$. Each wait doubles from the base $b$ until it "
            f"meets the cap $c$, and below the cap the total is a geometric series:\n\n{FORMULA}",
        ),
        "table": (
            "## The schedule\n\nWith a base delay of @base s, the first four retries wait at most this long:\n\n"
            f"| Retry | Wait (s) | Total so far (s) |\n{TABLE_ROWS}",
        ),
        "code": (
            f"## In code\n\nA random share of each wait, called *jitter*, keeps clients out of step:\n\n{CODE}",
            f"## An example\n\nThis helper retries a timeout, and lets the last failure through:\n\n{CODE}",
        ),
        "checklist": (
            "## Before you ship\n\n1. Retry only what can succeed later, such as `429` and `503`.\n"
            "2. Obey the delay that the server states.\n3. Cap the wait, here at @cap seconds.\n\n"
            "> A request that is not idempotent may take effect twice. Retry it with care.",
            "## Common mistakes\n\n- **Retrying everything.** A `400` will fail the same way every time.\n"
            "- **No jitter.** Clients that failed together return together.\n"
            "- **No limit.** Give up after a few attempts, and say so.\n\n"
            "> Tell the user that a retry is coming. A countdown is better than silence.",
        ),
        "puzzle": (
            "The sandbox cannot solve your puzzle, so here is one of its own, worked the same way.\n\n"
            "> A book and a pen cost @both coins together. The book costs @gap more than the pen. "
            "What does the pen cost?\n\n"
            "1. Call the price of the pen $p$. The book then costs $p + @gap$.\n"
            "2. Together, $p + (p + @gap) = @both$, so $2p = @twice$.\n"
            "3. Halving gives $p = @pen$.\n\n"
            "**The pen costs @pen coins** and the book @book. Check: $@pen + @book = @both$.",
        ),
    },
)
