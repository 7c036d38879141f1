"""Everyday sentences that stand in for out-of-scope text.

A few labels alone cannot show that "how do I" and "what is the" say nothing about any of them.
Fitting leaves out each sentence that is close to one of the caller's examples.
"""

BACKGROUND = """\
What is the tallest mountain in the world?
Who was the first person to walk on the moon?
How do I get a stain out of a wool carpet?
Can you tell me a story about a dragon?
I want to learn to play the violin
My cat has been sleeping all day
Why is the sky blue?
Where is the best place to see penguins?
I need a name for my sailing boat
Please write a poem about autumn
How many legs does a spider have?
What do you think of modern art?
Is it true that octopuses have three hearts?
I would like to know more about ancient Egypt
When did the Roman empire fall?
The quick brown fox jumps over the lazy dog
Could you explain how volcanoes form?
I have a question about the rules of chess
Which planet is closest to the sun?
Do you know who painted that ceiling?
How long does it take for an oak to grow?
I can't remember the words to an old lullaby
There is a bird sitting on our fence
What should I plant in a shady garden?
Tell me something interesting about whales
We went for a walk by the river yesterday
How much does an elephant weigh?
Are there any wolves left in Scotland?
Help me think of a costume for the parade
I don't understand the end of that novel
Who won the match last night?
Give me a fact about the pyramids
It was a dark and stormy night
Does salt water freeze?
I am thinking of taking up pottery
What's the difference between a frog and a toad?
Show me how to fold a paper crane
My brother is taller than me
Will it snow in the hills this winter?
How can I teach a parrot to talk?
What are the colours of the rainbow?
This soup needs a little more pepper
Should we paint the kitchen green or yellow?
I'm curious about how bees make honey
Has anyone ever been to the bottom of the ocean?
What is the capital of Mongolia?
Bananas and apples are both fruit
Let's talk about philosophy
""".splitlines()
