from semkin.api.comparing import Comparing


class Ontologies(Comparing):
    pass
