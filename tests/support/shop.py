"""A small shop's support labels, with enough examples for the gate to pass plain cases."""

from itertools import product

THINGS = ("kettle", "jacket", "lamp", "blender", "rug")
FRAMES = {
    "refund": (
        "I want my money back for the {}",
        "Please refund the {}",
        "Can I get a refund on this {}?",
        "Give me back the money I paid for a {}",
        "I'd like the {} refunded",
    ),
    "shipping": (
        "Where is the package with my {}?",
        "The {} has not been delivered",
        "When will the {} be delivered?",
        "Track the shipment of my {}",
        "The delivery of the {} is late",
    ),
    "account": (
        "I can't log in to order a {}",
        "Reset my password so I can buy the {}",
        "My account locked while I chose a {}",
        "The login page rejects my password, and I need that {}",
        "Unlock my account, the {} is in my basket",
    ),
}
EXAMPLES = {label: [frame.format(thing) for frame, thing in product(own, THINGS)] for label, own in FRAMES.items()}
DESCRIPTIONS = {"refund": "Wants money back", "shipping": "Asks where an order is"}
PATTERNS = {"refund": r"\bRMA-\d+", "shipping": [r"\btracking number\b", r"^Error: carrier"]}
