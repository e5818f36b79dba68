CREATE INDEX semkin_key IF NOT EXISTS FOR (node:Semkin) ON (node.version, node.key)
