shapes:
  invoice:
    description: A bill to a customer, with line items, tax, a total and payment terms.
    names: [invoice, pro forma, bill]
    examples:
    - invoice for three days of plastering
    - make a pro forma for 200 chairs shipped to Oslo
    - charge my client for 12 hours of editing at 40 an hour plus VAT
    - itemise what the Patels owe us, payable in 30 days
    - a bill for last month's dog grooming
    - request payment for the logo work, with a subtotal and my bank details
  survey:
    description: A form of questions that gathers people's opinions, with rating scales and open answers.
    names: [survey, poll, feedback form]
    examples:
    - customer satisfaction survey for a car wash
    - a poll about where to hold the summer party
    - find out what staff think of the canteen, on a scale of one to five
    - feedback form for a pottery workshop
    - ask our subscribers anonymously why they cancel
    - collect residents' views on the new bus lane
  org_chart:
    description: A diagram of the people in an organisation and who reports to whom.
    names: [org chart, organisation chart, organogram]
    examples:
    - org chart for a 40 person brewery
    - show who reports to whom in a hospital ward
    - draw the management hierarchy of a hotel, from the director down
    - an organogram of our charity
    - reporting lines after the merger of two departments
  flowchart:
    description: A diagram of a process as boxes and arrows, with decisions that branch.
    names: [flowchart, flow chart, flow diagram, decision tree]
    examples:
    - flowchart for handling a refund
    - a decision tree for whether to repair or replace a boiler
    - draw our approval process with boxes and arrows
    - yes/no paths that show a caller which desk to go to
    - diagram the login logic from start to end
    - map the workflow of an order, with each decision point
    - flow diagram of how a bill becomes law
  swot:
    description: An analysis of strengths, weaknesses, opportunities and threats, in four quadrants.
    label: SWOT analysis
    names: [swot, swot analysis]
    examples:
    - swot for a village bakery
    - strengths, weaknesses, opportunities and threats of going freelance
    - assess where our gym is strong, where it is exposed and what could threaten it
    - SWOT analysis of a regional airline
intents:
  legal:
    description: Contracts, disputes, courts and the law.
    names: [lawsuit, solicitor, tribunal]
    examples:
    - prepare for a small claims hearing
    - a letter contesting my eviction
    - checklist for registering a trademark
    - steps to write a will and name an executor
    - compare mediation and litigation
  finance:
    description: Investing, tax, loans and accounts.
    names: [pension, stocks, tax]
    default_shape: budget
    examples:
    - compare index funds and bonds
    - a plan to pay off my credit card
    - what to gather for my annual return to the revenue
    - track the dividends of my portfolio
