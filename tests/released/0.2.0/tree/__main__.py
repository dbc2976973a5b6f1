import triptych

triptych.program()
