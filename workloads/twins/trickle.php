<?php
// A live graph grows while 2% of new objects die in cycles: enough to keep an adaptive threshold from rising. 10,000 jobs.
class Hub { public $members; }
class Member { public $hub; public $self; }
$hub = new Hub;
$hub->members = array();
function job($n) {
    global $hub;
    for ($i = 0; $i < /*members*/50; $i++) {
        $member = new Member;
        $member->hub = $hub;
        $hub->members[] = $member;
    }
    $dead = new Member;
    $dead->self = $dead;
}
