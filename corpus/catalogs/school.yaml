shapes:
  worksheet:
    description: A printable page of exercises for pupils to fill in.
    names: [worksheet, activity sheet, problem set]
    examples:
    - worksheet on long division
    - a printable page of handwriting practice for six year olds
    - twenty sums with space to show the working
    - homework exercises on the past tense, with blanks to fill in
    - an activity sheet about minibeasts
    - a handout that pupils complete while they watch the film
  rubric:
    description: A grid for grading work, with criteria in rows and levels of performance in columns.
    names: [rubric, marking grid, grading scale]
    examples:
    - rubric for a persuasive essay
    - how should I grade science fair projects, with criteria and points for each level
    - describe excellent, good and poor work for a group project
    - a marking grid for oral exams in French
    - scoring guide for the judges of a bake-off
  crossword:
    description: A puzzle grid of interlocking words, with clues across and down.
    names: [crossword, crossword puzzle, word search]
    examples:
    - a crossword about the planets
    - word search with farm animals
    - clues across and down for this week's spellings
    - hide fifteen words in a grid of letters
    - a cryptic puzzle for my dad's retirement
    - word puzzle on rivers for a rainy break
  glossary:
    description: The terms of a subject in alphabetical order, each with its definition.
    names: [glossary, lexicon, jargon buster]
    examples:
    - glossary of sailing terms
    - define the key vocabulary of genetics, A to Z
    - what all the acronyms in our handbook mean
    - a jargon buster for first time buyers
    - a mini dictionary of theatre slang
    - explain the terminology of chess for beginners
    - the words that a new nurse must know and their meanings
  poster:
    description: One eye-catching page for a wall, with a headline, an image and a few words.
    names: [poster, flyer, leaflet]
    examples:
    - poster for the spring concert
    - a flyer for my window cleaning round
    - something to pin on the noticeboard about the lost cat
    - an A3 sign for the corridor that reminds everyone to wash their hands
    - a bold banner with a headline and a picture for open day
    - wall display on kindness
intents:
  sport:
    description: Training, coaching and playing a sport.
    names: [football, marathon, tennis]
    default_shape: routine
    examples:
    - drills for an under 10s hockey team
    - get fit for a triathlon
    - a weekly plan to lift heavier at the gym
    - improve my golf swing
    - warm-ups before a basketball match
  wellbeing:
    description: Mental health, stress, sleep and mood.
    names: [anxiety, mindfulness]
    examples:
    - ways to calm down before bed
    - a routine to recover from burnout
    - journal prompts for when I feel low
    - help me cope with grief
