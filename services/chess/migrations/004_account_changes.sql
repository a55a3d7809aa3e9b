-- The accounts that have taken over a guest's games. That happens once. See account_changes.py.
CREATE TABLE adoptions (
    account BIGINT PRIMARY KEY
);

-- The games in which a deleted account's seat has lost its name, but is still to be cleared.
CREATE TABLE erasures (
    game TEXT PRIMARY KEY
);
