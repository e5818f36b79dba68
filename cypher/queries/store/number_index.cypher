CREATE INDEX semkin_number IF NOT EXISTS FOR (node:Semkin) ON (node.version, node.number)
