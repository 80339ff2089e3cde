"""
Whether a step writes, and whether its write has worked. Evidence decides both, and words only add caution.

recorded    what a step is known to cause, and how that is learnt
repeats     a double click that sent one request twice
classifier  `read`, `write` or `unknown`, with the evidence
outcomes    whether live effects agree with the recorded ones
shapes      whether two JSON answers say the same
"""
