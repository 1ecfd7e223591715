Feature: The cart

  Background:
    Given alice opens the browser to '/'

  Scenario: A small order pays postage
    When alice clicks the 'Add Basil' button
    Then alice expects state cart.items[0].name to equal "Basil"
    And alice should see 'Total: €5.50'

  @smoke
  Scenario: Postage is free from eight euros
    When alice clicks the 'Add Tomato' button
    And alice clicks the 'Add Tomato' button
    Then alice expects state cart.items to satisfy 'v.length === 1 && v[0].packets === 2'
    And alice should see 'Total: €8.00'

  Scenario: Removing the last packet empties the cart
    When alice clicks the 'Add Basil' button
    And alice clicks the 'Remove one' button
    Then alice expects state cart.items to equal []
    And alice should see 'Total: €0.00'
