SHOW TRANSACTIONS YIELD metaData
WHERE metaData.semkin_load IS NOT NULL
RETURN metaData.semkin_load
