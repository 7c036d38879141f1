shapes:
  wireframe:
    description: A rough layout of a screen or a web page, with its buttons, fields and menus.
    names: [wireframe, mockup, screen layout]
    examples:
    - wireframe for a checkout page
    - a mockup of a banking app's home screen
    - sketch where the header, sidebar and buttons go on our dashboard
    - low fidelity UI for signing up
    - what the settings screen should look like, with its toggles and tabs
    - lay out a landing page with a hero section
  persona:
    description: A profile of a typical user or buyer, with their age, goals and frustrations.
    names: [persona, customer profile, buyer profile]
    examples:
    - persona for a budgeting app
    - describe our ideal customer, with demographics and pain points
    - a fictional typical user of a library's website
    - buyer profile for electric cargo bikes
    - who is our target audience, as one person with a name, a job and motivations
  storyboard:
    description: A film or an advert drawn as panels, shot by shot.
    names: [storyboard, shot list]
    examples:
    - storyboard for a shampoo advert
    - sketch my short film panel by panel with camera angles
    - what the camera sees in each shot of our music video
    - break this scene into frames, with a close-up or a wide shot for each
    - shot list for a wedding film
  chord_chart:
    description: The chords of a song, bar by bar, for a musician to play from.
    names: [chord chart, lead sheet, guitar tab]
    examples:
    - chord chart for a twelve bar blues in A
    - what do I strum on the ukulele for a happy birthday song
    - a jazz progression for piano in B flat
    - guitar tab for a simple fingerpicking tune
    - harmony for the verse and chorus of my ballad, in the key of G
    - lead sheet for a bossa nova
  graph:
    description: A picture of numbers, such as bars, lines or a pie, with axes and a legend.
    names: [graph, bar chart, pie chart, line chart, histogram]
    examples:
    - bar chart of sales by region
    - plot temperature against month
    - visualise how our traffic grew this year
    - a pie chart of where my salary goes
    - show the trend in these figures, with years on the x axis
    - scatter of height and weight
intents:
  music:
    description: Playing, recording and performing music.
    names: [band, gig, album]
    examples:
    - practise the violin every day
    - mix and master a track
    - a setlist for an acoustic evening
    - warm-ups for a choir
  property:
    description: Buying, selling and letting homes.
    names: [mortgage, tenant, landlord]
    examples:
    - what to look for when viewing a flat
    - a listing for a three bedroom house
    - steps to sell my apartment
    - compare estate agents
