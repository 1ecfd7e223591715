Feature: A thread
  Intents, declared in candor.toml, name the parts of the page. What lies inside a nested instance belongs to it.

  Background:
    Given I open the browser to Thread

  Scenario: Everything has its own author
    Then I should see 2 Thread.post elements
    And I should see 1 Thread.post[1].author element
    And I should see Thread.post[1].author with exact text 'Ada'
    And I should see Thread.post[1].quote.author with exact text 'Grace'
    And I should see Thread.post[1].comment[2].author with exact text 'Edsger'
    And I should see Thread.post[1].comment[1].answer[1].author with exact text 'Barbara'
    And I should see Thread.post[-1].author with exact text 'Alan'

  Scenario: Liking a post leaves its comments alone
    When I click Thread.post[1].like
    Then I should see Thread.post[1].likes with exact text '1'
    And I should see Thread.post[1].comment[1].likes with exact text '0'

  Scenario: Replying
    Given I should not see Thread.post[2].comment
    When I fill Thread.post[2].reply with 'Not in general'
    And I press Enter
    Then I should see Thread.post[2].comment[-1] with text 'Not in general'
    And I should see Thread.post[2].comment[-1].author with exact text 'You'
    But I should see Thread.post[2].author with exact text 'Alan'
