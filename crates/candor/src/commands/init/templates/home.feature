Feature: Home page
  `candor steps` lists all that a step can say.

  Scenario: It answers
    When I send a GET request to '/'
    Then I should get status 200

  Scenario: It shows some text
    When I open the browser to '/'
    Then I should see {css "body"} containing /\S/
    # Go on in the words of your own app:
    # When I fill the 'Email' field with 'ann@example.com'
    # And I click the 'Sign in' button
    # Then I should see 'Welcome back'
