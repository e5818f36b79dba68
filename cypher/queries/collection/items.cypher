// The items whose ids have some keys.
UNWIND $keys AS key
MATCH (item:Semkin:Item {version: $version, key: key})
USING INDEX item:Semkin(version, key)
RETURN [elementId(item)] + [property IN $properties | item[property]] AS row
