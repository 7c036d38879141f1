"""A small catalog of an engine's own, for tests."""

STUDIO = {
    "shapes": {
        "storyboard": {
            "description": "A film or an advert drawn as panels, shot by shot.",
            "names": ["storyboard", "shot list", "order of scenes"],
            "examples": [
                "storyboard for a shampoo advert",
                "sketch my short film panel by panel with camera angles",
                "what the camera sees in each shot of our music video",
                "break this scene into frames, with a close-up or a wide shot for each",
            ],
            "content_mode": True,
            "groups": "Scenes",
            "scheduler": "SLOT",
        },
        "seating_plan": {"description": "Who sits where, table by table", "label": "Seating {plan}"},
        "tracker": None,
    },
    "intents": {
        "gardening": {
            "description": "Growing plants, flowers and vegetables",
            "names": ["allotment", "compost"],
            "examples": ["when to prune roses", "sow tomato seeds in a greenhouse"],
            "default_shape": "routine",
        },
        "pipeline": None,
    },
    "matrix": {"event": {"items": ["seating_plan", "checklist", "schedule"]}},
}
