// The schema names only the label Semkin, so it puts no rule on anyone else's nodes.
CREATE CONSTRAINT semkin_handle IF NOT EXISTS FOR (node:Semkin) REQUIRE node.handle IS UNIQUE
