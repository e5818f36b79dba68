from semkin.api.comparing import Comparing


class Searching(Comparing):
    pass
