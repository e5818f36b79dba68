// Never committed. The constraint on handles makes others wait here until the transaction ends.
MERGE (:Semkin {handle: 'turn/' + $name})
