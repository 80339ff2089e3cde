<?php
// Runs in a copy of WordPress: installs it, and publishes a post for each title that is given.
[, $language, $password] = $argv;
define('WP_INSTALLING', true);
require './wp-load.php';
require './wp-admin/includes/upgrade.php';

// These would send mail, and ask the site itself whether it can rewrite addresses.
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_http_request', fn () => new WP_Error('offline'));

$admin = wp_install('Office', 'admin', 'admin@example.com', false, '', $password)['user_id'];
update_option('WPLANG', $language);
update_option('show_avatars', 0);
update_option('can_compress_scripts', 0);
update_option('permalink_structure', '');
update_user_meta($admin, 'wp_persisted_preferences', [
    'core/edit-post' => ['welcomeGuide' => false],
    '_modified' => gmdate('c'),
]);
wp_delete_post(1, true);
foreach (array_slice($argv, 3) as $day => $title) {
    wp_insert_post([
        'post_title' => $title,
        'post_name' => "post-$day",
        'post_content' => "<!-- wp:paragraph -->\n<p>1234</p>\n<!-- /wp:paragraph -->",
        'post_status' => 'publish',
        'post_author' => $admin,
        'post_date' => sprintf('2020-03-%02d 09:00:00', $day + 1),
    ]);
}
