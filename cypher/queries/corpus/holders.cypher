// The snippets that mention any of `side.terms`, or have one of `side.numbers`.
UNWIND side.terms AS term
MATCH (term)<-[:MENTIONS]-(snippet:Semkin)
WHERE snippet.version = $version
RETURN snippet
UNION
UNWIND side.numbers AS number
MATCH (snippet:Semkin:Snippet {version: $version, number: number})
USING INDEX snippet:Semkin(version, number)
RETURN snippet
