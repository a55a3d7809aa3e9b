CREATE TABLE marks (
    number BIGINT NOT NULL
);
