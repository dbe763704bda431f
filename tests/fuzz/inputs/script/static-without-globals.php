<?php
class G { static $x; }
