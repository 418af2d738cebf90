-- The oldest readings: a MySQL table in feet, stamped with Pacific standard time all year.
CREATE TABLE levels (
  site  INT      NOT NULL,
  ts    DATETIME NOT NULL,
  level DOUBLE,
  PRIMARY KEY (site, ts)
);
INSERT INTO levels VALUES
  (7, '2017-12-29 16:00:00', 3.1),
  (7, '2017-12-30 16:00:00', 3.2),
  (7, '2017-12-31 16:00:00', 9.9), -- On the seam, where InfluxDB takes over.
  (8, '2017-12-30 16:00:00', 0.4);
