@hook=library
Feature: Lending books
  The hook empties the database and seeds it again, so no scenario sees another's loans.

  Scenario: A loan takes a copy off the shelf
    When ada borrows {popular}
    Then the shelf holds 1 copy of {popular}

  Scenario: The last copy goes to whoever comes first
    When ada borrows {popular}
    And ben borrows {popular}
    Then cleo cannot borrow {popular}
    And the shelf holds 0 copies of {popular}

  Scenario: Every scenario starts with full shelves
    Then the shelf holds 2 copies of {popular}
    And the shelf holds 1 copy of 'Middlemarch'
