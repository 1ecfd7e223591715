Feature: Two customers
  Every actor has a browser session of their own, with its own storage and cookies.

  Scenario: Baskets and orders are private
    Given alice opens the browser to '/'
    And alice adds 'Dark rye' to the basket
    When bob opens the browser to '/'
    Then bob should see 'Your basket is empty'
    When bob adds 'Lemon tart' to the basket
    And bob orders as 'Bob'
    Then bob should see the 'Your orders' heading
    When alice refreshes the page
    Then alice should see the 'Basket' region with text 'Dark rye'
    But alice should not see the 'Your orders' heading
