    # An operation that has begun may have made something, so its instance exists, which its second mark says.
    - name: Keep the failure
      ansible.builtin.set_fact:
        scarpia_run: >-
          {%- set result = ansible_failed_result -%}
          {%- set cause = result.get('msg', '') | string -%}
          {%- if 'rc' in result and 'stderr_lines' in result -%}
          {%-   set errors = result.stderr_lines | select('match', '.ERROR.: ') | list or result.stderr_lines -%}
          {%-   set last = [] if scarpia_is_secret else errors[-1:] -%}
          {%-   set cause = (['exit status ' ~ result.rc] + last) | join(': ') -%}
          {%- elif 'scarpia: ' in cause -%}
          {%-   set cause = cause.split('scarpia: ')[-1] -%}
          {%- elif scarpia_is_secret -%}
          {%-   set cause = 'the cause is hidden, since a secret is involved' -%}
          {%- endif -%}
          {%- set has_run = ansible_failed_task.name == 'Keep the result' or 'rc' in result -%}
          {{- scarpia_run | combine({
                'failed': scarpia_action.get('handler', -1),
                'marks': scarpia_run.marks + (scarpia_action.get('marks', [])[1:] if has_run else []),
                'error': scarpia_run.get('error', scarpia_action.entity ~ ' ' ~ scarpia_action.name ~ ': ' ~ cause)}) -}}
      no_log: true
