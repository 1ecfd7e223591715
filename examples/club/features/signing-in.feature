Feature: Getting back in
  Each scenario makes a member of its own through the API, so they can run side by side.

  Scenario: Resetting a password with a code by SMS
    Given alice is a member with the phone '+15550100101'
    And alice opens the browser to '/'
    When alice fills the 'Email' field with `{unique}@example.com`
    And alice clicks the 'Text me a reset code' button
    Then alice receives an SMS to '+15550100101' matching /code is (?<code>\d{6})/
    When alice fills the 'Code' field with {code}
    And alice fills the 'New password' field with 'correct horse'
    And alice clicks the 'Change password' button
    Then alice should see 'Your password has been changed'
    When alice fills the 'Email' field with `{unique}@example.com`
    And alice fills the 'Password' field with 'correct horse'
    And alice clicks the 'Sign in' button
    Then alice should see the 'Welcome back' heading

  Scenario: A magic link by email works once
    Given bob is a member with the phone '+15550100102'
    And bob opens the browser to '/'
    When bob fills the 'Email' field with `{unique}@example.com`
    And bob clicks the 'Email me a link' button
    Then bob receives an email to `{unique}@example.com` matching /(?<link>http\S+token=\S+)/
    When bob opens the browser to {link}
    Then bob should see the 'Welcome back' heading
    When eve opens the browser to {link}
    Then eve should see 'That link has expired'
