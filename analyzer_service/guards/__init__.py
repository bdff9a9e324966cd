"""Yes-or-no answers: does a prompt hold personal data, and may this go to a third party?"""
