Feature: The menu
  Elements are named the way a person would name them: by role and label.

  Background:
    Given I open the browser to '/'

  Scenario: Everything is on show at first
    Then I should see the 'Fresh today' heading
    And I should see 6 {css "article"} elements
    And I should see the 'Check out' button disabled

  Scenario Outline: Searching for <word>
    When I fill the 'Search' field with '<word>'
    Then I should see the '<found>' heading
    And I should not see '<hidden>'

    Examples:
      | word | found        | hidden       |
      | rye  | Dark rye     | Baguette     |
      | BUN  | Cardamom bun | Country loaf |

  Scenario: Only vegan bakes
    When I check the 'Vegan only' checkbox
    Then I should see 3 {css "article"} elements
    And I should not see 'Croissant'
