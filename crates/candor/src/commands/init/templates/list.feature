Feature: Shopping list
  `candor steps` lists all that a step can say.

  Scenario: Adding an item
    Given I open the browser to '/'
    When I fill the 'Item' field with 'Tea'
    And I click the 'Add' button
    Then I should see the listitem containing 'Tea'
    But I should not see 'Nothing to buy'

  Scenario: Each person has a list of their own
    Given alice opens the browser to '/'
    When alice fills the 'Item' field with 'Honey'
    And alice presses Enter
    And bob opens the browser to '/'
    Then alice should see 'Honey'
    But bob should see 'Nothing to buy'
