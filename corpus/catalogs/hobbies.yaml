shapes:
  knitting_pattern:
    description: How to knit or crochet one item, with its yarn, needles and stitches row by row.
    names: [knitting pattern, crochet pattern, stitch chart]
    examples:
    - knitting pattern for a baby cardigan
    - how do I knit a cable scarf
    - crochet a granny square blanket, round by round
    - socks in four ply wool on double pointed needles
    - how many stitches to cast on for a beanie, and the rows after that
    - a crochet pattern for a toy octopus
  family_tree:
    description: A chart of ancestors and descendants over generations.
    names: [family tree, pedigree chart, genealogy]
    examples:
    - family tree of the Tudors
    - chart my ancestors back to my great grandparents
    - show how the Greek gods are related, parents and children
    - the lineage of my novel's royal house over five generations
    - who married whom and their descendants in the Medici dynasty
  floor_plan:
    description: A drawing of rooms from above, with walls, doors, furniture and dimensions.
    names: [floor plan, floorplan, blueprint, room layout]
    examples:
    - floor plan for a two bedroom bungalow
    - where should the sofa, desk and bed go in a 4 by 5 metre studio
    - a blueprint of a garden office
    - lay out a small cafe from above with the counter and tables
    - arrange the furniture in a long narrow living room
    - kitchen layout with an island and measurements
    - sketch the rooms of a tiny house
  bracket:
    description: The draw of a knockout tournament, with who plays whom in each round.
    names: [bracket, tournament draw, fixture list]
    examples:
    - a bracket for 16 darts players
    - who plays whom in our office ping pong knockout
    - seed eight teams into quarter finals, semis and a final
    - double elimination for a video game night
    - round robin matches for six netball sides
  character_sheet:
    description: A role-playing character's class, ability scores, skills and equipment.
    names: [character sheet, stat block]
    examples:
    - character sheet for a level 3 elf ranger
    - roll up a dwarf cleric with stats and spells
    - a stat block for a swamp troll
    - build me a rogue for tonight's D&D game
    - hit points, armour and attacks for a bandit captain
    - an NPC wizard with abilities and inventory
intents:
  gardening:
    description: Growing plants, flowers, fruit and vegetables.
    names: [allotment, compost, garden]
    default_shape: routine
    examples:
    - when to prune roses
    - sow tomato seeds in a greenhouse
    - shrubs for a shady border
    - keep the lawn free of weeds
  pets:
    description: Keeping and training animals.
    names: [puppy, kitten, vet]
    examples:
    - teach my dog to come when called
    - feeding times for a rabbit
    - what to buy for a first aquarium
    - names for a ginger cat
    - groom a horse
