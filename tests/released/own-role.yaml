extends: review
roles:
  legal: {group: challengers, profile: You look for legal flaws.}
