from semkin.api.comparing import Comparing


class Evaluating(Comparing):
    pass
