from semkin.api.comparing import Comparing


class Corpora(Comparing):
    pass
