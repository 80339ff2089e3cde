# Runs in a copy of Redmine: makes its tables, adds two projects, one with issues, and serves it on loopback.
require "./config/environment"

port, language, *subjects = ARGV
ActiveRecord::Base.connection.execute("PRAGMA synchronous = OFF")
ActiveRecord::Migration.verbose = false
ActiveRecord::MigrationContext.new("db/migrate", ActiveRecord::SchemaMigration).migrate
ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load(language)
Setting.default_language = language
Setting.login_required = "1"
Setting.notified_events = []

admin = User.current = User.find_by_login("admin")
admin.update_columns(language: language, must_change_passwd: false)
admin.pref.update!(auto_watch_on: [])
project = Project.create!(name: "Office", identifier: "office", is_public: false)
Project.create!(name: "Depot", identifier: "depot", is_public: false)
subjects.each do |subject|
  Issue.create!(project: project, tracker: Tracker.first, author: admin, subject: subject)
end
# A saved query orders the list, so a test can reorder it without touching an issue.
query = IssueQuery.create!(
  name: I18n.t(:label_issue_plural, locale: language), project: project, user: admin,
  visibility: Query::VISIBILITY_PUBLIC, sort_criteria: [%w[id desc]]
)
project.update!(default_issue_query: query)
ActiveRecord::Base.clear_all_connections!

Rack::Handler::WEBrick.run(Rails.application, Host: "127.0.0.1", Port: port, AccessLog: []) do |server|
  server.config[:AcceptCallback] = ->(socket) { socket.setsockopt(:TCP, :NODELAY, true) }
  trap("TERM") { exit! }
end
